# Gates each merge request on the baseline and config of its base. The exit status fails the
# pipeline, and the JUnit report lists the slower operators in the merge request.
profile:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - ./profile.sh traces/
  artifacts:
    paths: [traces/]

performance:
  image: golang:1.26
  needs: [profile]
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - go install github.com/optrace-gate/optrace-gate/cmd/optrace-gate@latest
    - >
      optrace-gate --baseline baselines/model.json --current traces/
      --baseline-ref "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
      --format text --junit junit.xml --html report.html
  artifacts:
    when: always
    paths: [report.html]
    reports:
      junit: junit.xml
