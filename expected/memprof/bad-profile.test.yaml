error: profile.yaml: invalid instrumentation profile data (bad magic)
