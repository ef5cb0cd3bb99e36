name: matcher
exec_root: ../build/cases
expected_root: ../expected
suffixes: [.ll, .test]
excludes: [Inputs]
path: [../build/bin]
substitutions:
  "%opt": profmatch opt
  "%profdata": profmatch profdata
  "%profgen": profmatch profgen
environment: {LC_ALL: C}
timeout: 60
