# Copy to .gitlab-ci.yml, and name your GPU runners below. docs/gating.md explains it.

# Tags of runners: one model of GPU and one driver each. List the same ones in both places.
.runners: &runners [gpu-a, gpu-b]
variables:
  RUNNERS: gpu-a gpu-b
  RAINBENCH: dist/bin/rainbench

# Without this, a merge request's pipeline would hold only the jobs that have rules of their own.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS && $CI_PIPELINE_SOURCE == "push"
      when: never
    - if: $CI_COMMIT_BRANCH || $CI_COMMIT_TAG

stages: [build, measure, judge]

default:
  image: debian:12

build:
  stage: build
  script:
    # Without git the results cannot name their commit.
    - apt-get update && apt-get install -y --no-install-recommends git
    - git config --global --add safe.directory "$CI_PROJECT_DIR"
    - ci/pipeline/build dist.tar.gz
  artifacts:
    paths: [dist.tar.gz]

lavapipe:
  stage: measure
  script:
    - apt-get update && apt-get install -y --no-install-recommends mesa-vulkan-drivers
    - tar -xzf dist.tar.gz
    - ci/pipeline/conform lavapipe
  artifacts:
    when: always
    paths: [lavapipe]
    reports:
      junit: lavapipe/junit.xml

# A shell runner needs the GPU's Vulkan driver and loader. A Docker runner needs an `image` that has them.
gpu:
  stage: measure
  parallel:
    matrix:
      - RUNNER: *runners
        SHARD: ["1/2", "2/2"]
  tags: [$RUNNER]
  script:
    - tar -xzf dist.tar.gz
    - ci/pipeline/shard results "$RUNNER" "$SHARD" --require-gpu
  artifacts:
    when: always
    paths: [results]
    reports:
      junit: results/*/*/junit.xml

judge:
  stage: judge
  dependencies: [build, gpu]
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      variables: {UPDATE_BASELINES: "true", CACHE_POLICY: pull-push}
      when: always
    - variables: {CACHE_POLICY: pull}
      when: always
  cache:
    key: baselines
    paths: [baselines]
    policy: $CACHE_POLICY
    unprotect: true  # so that other branches see the default branch's
    when: always
  script:
    - tar -xzf dist.tar.gz
    - ci/pipeline/judge results baselines verdict $RUNNERS -- --threshold 5%
  artifacts:
    when: always
    paths: [verdict]
