site_name: cnvcore
site_description: Find the oncogenes and tumour suppressors behind recurrent copy-number gains and losses
site_dir: build/manual
strict: true
use_directory_urls: false  # so that the pages also open from disk
hooks: [scripts/manual.py]
extra_css: [manual.css]
watch: [README.md, src]

validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: readthedocs
  highlightjs: false  # it would be fetched from another site
  navigation_depth: 2

markdown_extensions:
  - pymdownx.highlight: {noclasses: true}
  - pymdownx.superfences
  - toc:
      permalink: true
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}  # the anchors that GitHub makes

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            allow_inspection: false
            docstring_style: numpy
            docstring_section_style: list
            # Types are in the signatures, and one entry may describe several parameters.
            docstring_options: {warn_missing_types: false}
            extensions: [scripts/manual_parameters.py]
            # Those named here empty their object, and are for the pipeline alone.
            filters: ["!^_", "!^(give_up_rows|hold_rows|rebuilt|lending)$"]
            line_length: 88
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_if_no_docstring: true
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false

# scripts/manual.py makes index.md from the README, and adds the API reference and any page that is not listed here.
nav:
  - Home: index.md
  - Getting started: [tutorial.md, from-gistic2.md, glossary.md]
  - Your data: [inputs.md, genomes.md, segmentation.md, calling.md]
  - Finding drivers: [scan.md, default-method.md, artefacts.md, genes.md, interval-scan.md]
  - Using the results: [figures.md, follow-up.md, exports.md]
  - Large cohorts: [scale.md, workflows.md]
  - Genetics: [linkage.md, linkage-study.md, phasing.md]
  - For tool authors: [api.md, embedding.md]
  - For contributors: [architecture.md, development.md, benchmarks.md]
