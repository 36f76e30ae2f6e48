site_name: eigenpca
site_description: Principal component analysis with R's results, on a C++ core

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections]

nav:
  - index.md
  - installing.md
  - coming-from-r.md
  - Fitting:
      - inputs.md
      - supplementary.md
      - missing-values.md
      - large-data.md
      - many-fits.md
      - scikit-learn.md
  - Results:
      - printing.md
      - plots.md
      - gallery.md
      - saving.md
  - Analysis:
      - choosing-rank.md
      - rotation.md
      - monitoring.md
  - Reference:
      - api.md
      - accuracy.md
      - performance.md
      - threads.md
      - architecture.md

exclude_docs: |
  /hooks.py
  __pycache__/
hooks: [docs/hooks.py]

validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 3

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [python]
          options:
            allow_inspection: false
            docstring_style: numpy
            docstring_section_style: list
            docstring_options: { warn_missing_types: false }
            extensions: ["docs/hooks.py:OwnDefaults"]
            filters: ["!^_"]
            heading_level: 3
            inherited_members: true
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_root_full_path: false
            show_root_heading: true
            show_source: false
