# The manual as a site, which scripts/docs builds.
site_name: Koine
site_description: One OpenCL C kernel on OpenCL, CUDA and HIP
site_dir: build-site
use_directory_urls: false
hooks: [scripts/manual/generated_pages.py]

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.footer, navigation.sections]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [python]
          options:
            allow_inspection: false
            inherited_members: true
            show_bases: false
            show_if_no_docstring: true
            show_signature_annotations: true
            show_source: false

not_in_nav: /source/
validation:
  anchors: warn
  omitted_files: warn
  unrecognized_links: warn

nav:
  - Overview: index.md
  - Tutorials:
      - tutorial.md
      - from-cuda.md
      - from-opencl.md
      - python.md
  - Guides:
      - Writing kernels:
          - fast-kernels.md
          - cpp-kernels.md
          - kernel-headers.md
          - matrix-tiles.md
          - vendor-code.md
          - tuning.md
      - Host programs:
          - api.md
          - c.md
          - algorithms.md
          - interop.md
          - opencl.md
          - clusters.md
      - Finding problems:
          - troubleshooting.md
          - doctor.md
          - debugging.md
          - profiling.md
      - Building and shipping:
          - packaging.md
          - windows.md
          - precompiled.md
          - cache.md
  - Reference:
      - dialect.md
      - command.md
      - C++ and C headers: headers/annotated.html
      - Python package: python-reference.md
      - errors.md
      - environment.md
      - systems.md
      - performance.md
      - known-issues.md
      - stability.md
  - Internals:
      - architecture.md
      - testing.md
      - kbin.md
