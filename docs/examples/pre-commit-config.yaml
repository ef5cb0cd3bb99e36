# For .pre-commit-config.yaml. With the cache, only the tests that a commit affects are run.
repos:
  - repo: local
    hooks:
      - id: relit
        name: regression tests
        entry: relit --succinct --cache --strict tests
        language: system
        pass_filenames: false
        always_run: true
