Function checkout is not in profile or profile symbol list.
Run stale profile matching for main
The similarity between checkout(IR) and pay(profile) is 0.75
