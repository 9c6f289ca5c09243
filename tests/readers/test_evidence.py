import numpy as np
import pytest
from reference.evidence import GENES, GENOME, row_of

import cnvcore
from cnvcore.model import Effect
from cnvcore.readers.expression import read_expression
from cnvcore.readers.known_genes import BUNDLED_LIST, read_known_genes
from cnvcore.readers.mutations import read_mutations
from cnvcore.runtime import InputError

MAF = """#version 2.4
Hugo_Symbol\tChromosome\tStart_Position\tVariant_Classification\tTumor_Sample_Barcode\tt_ref_count\tt_alt_count
TP53\t17\t7577120\tMissense_Mutation\tA\t30\t10
MLL2\tchr12\t49445000\tFrame_Shift_Del\tA\t.\t.
EGFR\t12\t25398284\tSilent\tB\t10\t10
TP53\t17\t7579000\tIntron\tC\t5\t5
"""
VEP = '##INFO=<ID=CSQ,Number=.,Type=String,Description="From Ensembl VEP. Format: Allele|Consequence|IMPACT|SYMBOL">'
SNPEFF = (
    "##INFO=<ID=ANN,Description=\"Functional annotations: 'Allele | Annotation | Annotation_Impact | Gene_Name' \">"
)


def written(path, text):
    path.write_text(text)
    return path


def vcf(declaration, key, samples="NORMAL\tTUMOR"):
    rest = f"{key}=T|intron_variant|LOW|WRAP53,T|splice_region_variant&stop_gained|HIGH|TP53\tGT:AD\t0/0:9,0\t0/1:6,2"
    header = f"##fileformat=VCFv4.2\n{declaration}\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t{samples}\n"
    return f"{header}chr17\t7577120\t.\tC\tT\t.\tPASS\tDP=3;{rest}\nchr17\t7577130\t.\tC\tT\t.\tgermline\t{rest}\n"


@pytest.mark.parametrize("saved", [str, lambda text: "My study\n\n" + text.replace("\t", ";").replace("\n", "\r\n")])
def test_a_maf_is_placed_by_position(saved, tmp_path):
    found = read_mutations(written(tmp_path / "a.maf", saved(MAF)), GENOME)
    assert found.samples == ("A", "B", "C") and GENES.symbol[found.gene].tolist() == ["TP53", "KMT2D", "KRAS"]
    assert found.effect.tolist() == [Effect.MISSENSE, Effect.FRAMESHIFT, Effect.SILENT]
    assert found.position[0] == 7577119 and found.notes == ("Left out 1 mutation: not coding.",)
    np.testing.assert_equal(found.fraction, [0.25, np.nan, 0.5])


def test_a_maf_row_that_failed_a_filter_is_left_out_but_not_for_its_samples_label(tmp_path):
    flags = ["PASS", "", "wga", "nonpreferredpair,wga", "oxog", "wga;common_variant", "panel_of_normals"]
    rows = [f"S{number}\t17\t7577120\tMissense_Mutation\t{flag}\n" for number, flag in enumerate(flags)]
    header = "Tumor_Sample_Barcode\tChromosome\tStart_Position\tVariant_Classification\tFILTER\n"
    found = read_mutations(written(tmp_path / "a.maf", header + "".join(rows)), GENOME)
    assert found.sample.tolist() == [0, 1, 2, 3] and len(found.samples) == 7
    assert found.notes == ("Left out 3 mutations: germline, or rejected by their caller.",)


def test_a_folder_of_annotated_vcfs(tmp_path):
    written(tmp_path / "P1.vep.vcf", vcf(VEP, "CSQ").replace("\n", " \r\n"))
    written(tmp_path / "other.vcf", vcf(f"##normal_sample=N2\n{SNPEFF}", "ANN", "N2\tP2"))
    written(tmp_path / "quiet.vcf", vcf(VEP, "CSQ").partition("chr17")[0])
    found = read_mutations(tmp_path, GENOME)
    assert found.samples == ("P1", "P2", "quiet") and found.sample.tolist() == [0, 1]
    assert set(zip(found.gene, found.effect, found.fraction, strict=True)) == {(row_of("TP53"), Effect.NONSENSE, 0.25)}
    assert found.notes == ("Left out 2 mutations: germline, or rejected by their caller.",)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (MAF.replace("49445000", "here"), "line 4: 'here' in column 'Start_Position'"),
        (MAF.replace("49445000", ""), "line 4: the position"),
        (MAF.replace("Variant_Classification", "Kind"), "no column Variant_Classification"),
        (MAF.replace("t_ref_count", "NCBI_Build").replace("\t30\t", "\tGRCh38\t"), "on GRCh38"),
        (MAF.partition("TP53")[0], "no data row"),
        (vcf("##source=caller", "CSQ"), "annotate it with VEP or SnpEff"),
        (vcf(VEP, "CSQ")[:-30], "line 5: the row has 8 fields"),
    ],
)
def test_faults_are_named(text, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        read_mutations(written(tmp_path / "a.txt", text), GENOME)


@pytest.mark.parametrize(("has_symbols", "cause"), [(True, "they fit hg38"), (False, "lie in a coding gene")])
def test_a_wrong_build_is_refused(has_symbols, cause, tmp_path):
    other = cnvcore.load_genome("hg38")
    genes = other.genes.take(np.flatnonzero(other.genes.coding)[::100])
    places = zip(genes.symbol, genes.chrom, genes.start, strict=True)
    rows = [
        f"{name if has_symbols else ''}\t{other.chromosomes[chrom]}\t{start + 99}\tSilent\tA\t1\t1\n"
        for name, chrom, start in places
    ]
    path = written(tmp_path / "a.maf", MAF.partition("TP53")[0] + "".join(rows))
    assert len(read_mutations(path, other)) == len(genes)
    with pytest.raises(InputError, match=cause):
        read_mutations(path, GENOME)


@pytest.mark.parametrize(
    "text",
    [
        "gene\tA\tB\nTP53\t1\t2\nMYC\t3\t4.5\n",
        '"A","B"\n"TP53",1,2\n"MYC",3,4.5\n',
        "A\tgene\tB\n1\tTP53\t2\n0\tnot a gene at all\t0\n3\tMYC\t4.5\n",
        ";A;B\nTP53;1;2\nMYC;3;4,5\n",
        "#1.2\n2\t2\nName\tDescription\tA\tB\nENSG00000141510.16\tx\t1\t2\nENSG00000136997.3\ty\t3\t4.5\n",
        "Hugo_Symbol\tEntrez_Gene_Id\tA\tB\nTP53\t7157\t1\t2\nMYC\t4609\t3\t4.5\nMYC\t4609\t0\t0\nnone\t0\t1\t1\n",
    ],
)
def test_layouts_of_expression(text, tmp_path):
    found = read_expression(written(tmp_path / "a.txt", text), GENOME)
    assert found.samples == ("A", "B") and GENES.symbol[found.genes].tolist() == ["MYC", "TP53"]
    assert found.values.tolist() == [[3, 4.5], [1, 2]]


def test_counts_are_freed_of_depth(tmp_path):
    found = read_expression(
        written(tmp_path / "a.txt", "gene\tA\tB\nTP53\t100\t300\nMYC\t20\t60\nKRAS\t0\t0\n"), GENOME
    )
    assert found.values[:, 0] == pytest.approx(found.values[:, 1])
    assert found.values[:, 0] == pytest.approx(np.log2([201, 1, 1001]))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sample\tTP53\tMYC\nT1\t1\t2\nT2\t3\t4\n", "genes must be rows"),
        ("gene\tA\tA\nTP53\t1\t2\n", "'A' has 2 columns"),
        ("gene\tA\tB\nTP53\t1\t2\nMYC\t3\thigh\n", "line 3: 'high' in column 'B'"),
    ],
)
def test_faults_of_expression_are_named(text, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        read_expression(written(tmp_path / "a.txt", text), GENOME)


@pytest.mark.parametrize(
    "text",
    [
        "TP53\ttsg\nmyc\toncogene\nNOTCH1\t\n",
        'Role in Cancer,Gene Symbol\nTSG,TP53\n"oncogene, fusion",MYC\n"oncogene, TSG",NOTCH1\n',
    ],
)
def test_lists_of_known_genes(text, tmp_path):
    roles = read_known_genes(written(tmp_path / "a.txt", text), GENOME).roles
    assert roles == {row_of("TP53"): "suppressor", row_of("MYC"): "oncogene", row_of("NOTCH1"): "both"}


def test_the_bundled_list_names_only_real_genes():
    known = read_known_genes(BUNDLED_LIST, GENOME)
    assert not known.notes and len(known.roles) > 300 and not read_known_genes("none", GENOME).roles
