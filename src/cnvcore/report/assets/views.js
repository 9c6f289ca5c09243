// The report's pages, and the addresses that lead to them.

const sampleLink = (sample) => `#sample-${sample + 1}`;
const kindMark = (locus) => html("span", { class: `kind ${locus.type}` }, locus.type);
const flagMark = (locus) => locus.flag && html("span", { class: "flag" }, locus.flag);

function geneList(locus) {
  const [first, ...others] = locus.genes, more = others.length > 2 ? ` +${others.length - 2}` : "";
  const rest = html("i", {}, others.slice(0, 2).map((gene) => `, ${gene}`).join(""));
  return [html("a", { href: locus.link }, first ? html("b", {}, html("i", {}, first)) : "no gene"), rest, more, flagMark(locus)];
}

function locusTable(id, loci, ...extra) {
  const columns = [
    field("#", "locus", whole),
    { ...field("Type", "type"), show: kindMark },
    { title: "Genes", value: (locus) => locus.genes[0] ?? "", show: geneList, help: "Likeliest target first" },
    ...(loci.some((locus) => locus.known_genes) ? [knownColumn] : []),
    field("Cytoband", "cytoband"),
    { title: "Position", value: (locus) => locus.x, show: position },
    widthColumn,
    { ...field("q", "log10_q", brief, "The lowest false discovery rate at which the locus is reported"), show: (locus) => locus.q },
    field("Samples", "n_samples", whole, "Samples that support the locus"),
    field("Share", "frequency", percent),
    ...extra,
  ];
  const words = (locus) => [locus.type, locus.cytoband, `${locus.chrom}:${locus.start + 1}`, locus.flag, locus.name, locus.known_genes, ...locus.genes].join(" ");
  return dataTable({ id, rows: loci, columns, words, link: (locus) => locus.link, kind: (locus) => locus.type, hint: "Search genes or cytobands" });
}

function sampleColumn(data, sample) {
  return { title: "Sample", value: (row) => data.names[sample(row)], show: (row) => html("a", { href: sampleLink(sample(row)) }, data.names[sample(row)]) };
}

const QUALITY = [
  ["Segments", "segments", whole], ["Covered", "covered", percent, "Share of the genome that is measured"],
  ["Noise", "noise", fixed(3), "Standard deviation of the unaltered level"], ["Gained", "gained", percent], ["Lost", "lost", percent],
  ["Shift", "shift", fixed(3), "What centring subtracted"], ["Purity", "purity", fixed(2)], ["Ploidy", "ploidy", fixed(2)],
  ["Germline", "variant_share", percent, "Share of its focal events that were taken for germline variants"],
  ["Waves", "wave_share", percent, "Share of its focal events that were taken for waves or bait artefacts"],
  ["Weight", "weight", fixed(2), "How much its events count: 1 is usual, and 0 means that it was left out"],
  ["Doubled", "doubled", known((flag) => (flag ? "yes" : "no")), "Whether the genome has doubled"], ["LOH", "loh_fraction", percent, "Share of the autosomes that has lost heterozygosity"],
];
const qualityOf = (data) => QUALITY.filter(([, name]) => data.quality[name]?.some(Number.isFinite));
const wordsOf = (data) => [["Concern", "concern"], ["Platform", "platform"]].filter(([, name]) => data.quality[name]?.some((word) => word && word !== "genome-wide"));
const sheetColumns = (data, sample) => data.sheet.map(([title, values]) => ({ title, value: (row) => values[sample(row)] }));
const sampleWords = (data, sample) => [data.names[sample], data.quality.concern?.[sample], data.quality.platform?.[sample], ...data.sheet.map(([, values]) => values[sample])].join(" ");

function lociView(data) {
  const extra = [field("Effect", "effect", fixed(2), "log₂ of what is seen over what passengers alone would give")];
  if (data.loci.some((locus) => locus.stability != null))
    extra.push(field("Stability", "stability", fixed(2), "Share of resampled cohorts in which the locus stays significant"));
  const flagged = data.loci.some((locus) => locus.flag) ? " † marks a flagged locus, such as a likely fragile site." : "";
  const others = [lohView(data), setAsideView(data)];
  if (!data.loci.length) return [heading(`No locus at q ≤ ${data.max_q}`, "Changes of whole arms are tested apart, under Cohort."), genomeChart(data), driversView(data), ...others];
  return [
    heading("Significance along the genome", `Dashes mark q = ${data.max_q}; +n counts a locus's other genes, and a name in brackets is a known driver that the data did not put first.${flagged} Click a peak, a name or a row to open the locus.`),
    genomeChart(data), driversView(data), html("h2", {}, "Loci"), locusTable("loci-table", data.loci, ...extra), others,
  ];
}

function cohortView(data) {
  const shown = data.arms.gain.arm.length, some = shown < data.arm_count ? ` The ${shown} most significant of ${whole(data.arm_count)} arms are drawn.` : "";
  return [
    heading("Frequency", "The share of the samples measured at each position that are gained and lost."), frequencyChart(data),
    heading("Whole arms", `Dark bars have q ≤ ${data.max_q}; black lines show what chance would give.${some}`), armChart(data),
    heading("Every sample", "From the most altered down; grey is unmeasured. Click a row to open the sample."), heatMap(data),
  ];
}

function samplesView(data) {
  const counts = new Int32Array(data.names.length);
  for (const locus of data.loci) for (const sample of locus.carriers) counts[sample]++;
  const itself = (sample) => sample, words = (sample) => sampleWords(data, sample), { concern, weight } = data.quality;
  const doubtful = range(counts.length).filter((sample) => concern?.[sample]).sort((a, b) => weight[a] - weight[b]);
  const columns = [
    sampleColumn(data, itself),
    ...wordsOf(data).map(([title, name]) => ({ title, value: (sample) => data.quality[name][sample] })),
    ...qualityOf(data).map(([title, name, format, help]) => ({ title, format, help, value: (sample) => data.quality[name][sample] })),
    { title: "Loci", format: whole, value: (sample) => counts[sample], help: "Loci that the sample supports" },
    ...sheetColumns(data, itself),
  ];
  return [
    heading("Quality", "Samples far to the right are over-segmented, and those far up are noisy; samples of concern are orange. Click a point to open the sample."), qualityChart(data),
    doubtful.length > 0 && [
      heading("Samples of concern", "These are noisy or wavy, or look like normal tissue. The weight says how much their events counted."),
      dataTable({ id: "concerns-table", rows: doubtful, columns, pageSize: 10, words, link: sampleLink, hint: "Search samples" })],
    html("h2", {}, "Samples"),
    dataTable({ id: "samples-table", rows: range(counts.length), columns, words, link: sampleLink, hint: "Search samples" }),
  ];
}

function locusView(data, index) {
  const locus = data.loci[index], carrier = (row) => locus.carriers[row], count = locus.carriers.length;
  const step = (other, name) => other && html("a", { href: other.link }, name);
  const change = { title: "Change in log₂ ratio", format: fixed(2), value: (row) => locus.amplitudes[row] / 100 };
  const carriers = dataTable({
    id: "carriers-table", rows: range(count).sort((a, b) => Math.abs(locus.amplitudes[b]) - Math.abs(locus.amplitudes[a])), pageSize: 20, hint: "Search samples",
    columns: [sampleColumn(data, carrier), change, ...sheetColumns(data, carrier)], words: (row) => sampleWords(data, carrier(row)), link: (row) => sampleLink(carrier(row)),
  });
  const genes = dataTable({
    id: "genes-table", rows: range(locus.genes.length), pageSize: 20, hint: "Search genes", words: (row) => locus.genes[row],
    columns: [{ title: "Gene", value: (row) => locus.genes[row], show: (row) => html("i", {}, locus.genes[row]) },
      { title: "Share of the evidence", format: percent, value: (row) => locus.shares[row] }],
  });
  const drawn = locus.view?.samples.length < count ? `An even spread of ${locus.view.samples.length} of the ${whole(count)} samples is drawn. ` : "";
  const command = html("code", {}, `cnvcore plot FOLDER --locus ${locus.locus}`);
  return [
    html("div", { class: "steps" }, html("a", { href: "#loci" }, "← All loci"), step(data.loci[index - 1], "‹ Previous"), step(data.loci[index + 1], "Next ›")),
    html("h2", { class: "title" }, locus.genes.length ? html("i", {}, locus.genes.slice(0, 3).join(", ")) : locus.name,
      locus.genes.length > 3 && ` +${locus.genes.length - 3}`, " ", kindMark(locus), " ", flagMark(locus)),
    facts([["Locus", `${locus.locus} of ${data.loci.length}`], ["Cytoband", locus.cytoband], ["Position", position(locus)], ["Width", bases(locus.end - locus.start)],
      ["p", locus.p], ["q", locus.q], ["Samples", `${whole(count)} (${percent(locus.frequency)})`], ["Effect", fixed(2)(locus.effect)],
      ...(locus.known_genes ? [["Known drivers", locus.known_genes.replaceAll(",", ", ")]] : []),
      ...("stability" in locus ? [["Stability", fixed(2)(locus.stability)]] : [])]),
    locus.view && locusChart(data, locus),
    html("p", { class: "caption" }, locus.view ? `A row for each supporting sample, the narrowest events lowest; grey is unmeasured. ${drawn}For a paper: ` : "To keep this file small, the view is left to ", command),
    html("div", { class: "pair" }, html("div", {}, html("h2", {}, "Supporting samples"), carriers), html("div", {}, html("h2", {}, "Genes in the locus"), genes)),
  ];
}

function sampleView(data, sample) {
  const loci = data.loci.filter((locus) => locus.carriers.includes(sample));
  const change = { title: "Change here", format: fixed(2), help: "This sample's change in log₂ ratio", value: (locus) => locus.amplitudes[locus.carriers.indexOf(sample)] / 100 };
  return [
    html("div", { class: "steps" }, html("a", { href: "#samples" }, "← All samples")), html("h2", { class: "title" }, data.names[sample]),
    facts([...wordsOf(data).map(([title, name]) => [title, data.quality[name][sample] || "–"]), ...qualityOf(data).map(([title, name, format]) => [title, format(data.quality[name][sample])]), ...data.sheet.map(([title, values]) => [title, values[sample] || "–"])]),
    profileChart(data, sample, loci),
    html("p", { class: "caption" }, `Means over ${bases(data.axis.length / data.profiles.bins)}, after centring. Dashes are the sample's thresholds, and triangles its loci. Every segment: `,
      html("code", {}, "cnvcore plot FOLDER --sample NAME")),
    html("h2", {}, "Loci that it supports"), locusTable("sample-loci-table", loci, change),
  ];
}

function router(data) {
  // A tab is built on its first visit and then kept, with its search, order and scroll position.
  const unbuilt = new Map([["loci", lociView], ["cohort", cohortView], ["samples", samplesView]]), scrolled = new Map();
  const details = new Map([["locus", ["loci", locusView, data.loci.length]], ["sample", ["samples", sampleView, data.names.length]]]);
  let current = null;
  return () => {
    const [name, number] = location.hash.slice(1).split("-"), [parent, view, count] = details.get(name) ?? [];
    const isDetail = /^[1-9]\d*$/.test(number) && number <= count;
    const tab = parent ?? (["cohort", "samples", "answers", "methods"].includes(name) ? name : "loci"), section = byId(isDetail ? "view-detail" : `view-${tab}`);
    scrolled.set(current, scrollY);
    byId("view-detail").replaceChildren();
    if (isDetail) filled(section, {}, view(data, number - 1));
    else if (unbuilt.has(tab)) { filled(section, {}, unbuilt.get(tab)(data)); unbuilt.delete(tab); }
    for (const other of document.querySelectorAll("section")) other.hidden = other !== section;
    for (const link of document.querySelectorAll("nav a")) link.hash === `#${tab}` ? link.setAttribute("aria-current", "page") : link.removeAttribute("aria-current");
    byId("tip").hidden = true;
    scrollTo(0, isDetail ? 0 : (scrolled.get(section) ?? 0));
    current = section;
  };
}

function copyMethods() {
  getSelection().selectAllChildren(byId("methods-text"));
  byId("copy").textContent = document.execCommand("copy") ? "Copied" : "Selected";
}

const parts = [...document.querySelectorAll("script[type]")].map((part) => unpack(part.textContent));
Promise.all(parts).then(([tables, { profiles, views }]) => {
  const data = { ...tables, profiles, names: tables.quality.sample };
  data.loci.forEach((locus, place) => {
    const carriers = new Int32Array(locus.steps);
    for (let index = 1; index < carriers.length; index++) carriers[index] += carriers[index - 1];
    Object.assign(locus, { carriers, view: views[place], link: `#locus-${locus.locus}` });
  });
  const route = router(data);
  history.scrollRestoration = "manual";
  addEventListener("hashchange", route);
  document.body.addEventListener("mousemove", showTip);
  byId("copy").addEventListener("click", copyMethods);
  route();
  document.body.dataset.ready = "true";
});
