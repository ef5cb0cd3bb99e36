substitutions:
  "%check-costs": sh %S/Inputs/check-costs.sh %s %t profmatch opt
