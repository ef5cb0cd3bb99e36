# Four shards, joined into one JUnit report. relit is assumed to be on PATH.
shard:
  parallel: 4
  script:
    - make
    - relit --shard auto -o "shard-$CI_NODE_INDEX.json" tests
  artifacts:
    when: always
    paths: [shard-*.json]

gate:
  needs: [shard]
  when: always
  script:
    - relit merge shard-*.json --xunit-xml-output junit.xml
  artifacts:
    when: always
    reports:
      junit: junit.xml
