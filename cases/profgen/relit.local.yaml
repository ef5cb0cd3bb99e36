substitutions:
  "%build": rm -rf %t && split-file %s %t && cd %t && %S/Inputs/build.sh %t
  "%generate": profmatch profgen --binary=program --format=text --output=- --profile-density-threshold=0
  "%every-context": --gen-cs-nested-profile=0 --csprof-merge-cold-context=0
