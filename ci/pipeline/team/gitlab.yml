# Copy to .gitlab-ci.yml in the repository of your shaders, fill in `variables`, and schedule a nightly pipeline.
# It needs a project access token with the scope `api` and the role Developer, in the masked variable RAINBENCH_TOKEN.
# rainbench's docs/gating.md explains it.

variables:
  RAINBENCH: /opt/rainbench/bin/rainbench  # where it is installed on the runner
  PIPELINE: /opt/rainbench/share/rainbench/pipeline
  MANIFESTS: shaders/rain.json  # separated by spaces
  FLAGS: --require-gpu --size 1440p --cache cold
  THRESHOLD: 5%
  ACCEPT: ""  # the commit of the last slow-down that was meant
  GIT_DEPTH: "0"

default:
  tags: [gpu]  # of a runner that has a GPU, bash and curl

gate:
  rules:
    # A fork's code does not run on your own machines.
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $CI_MERGE_REQUEST_SOURCE_PROJECT_ID == $CI_PROJECT_ID
  script:
    # Only a pipeline for merged results has the first of these.
    - |
      "$PIPELINE/gate" "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}" verdict $MANIFESTS -- $FLAGS --threshold "$THRESHOLD"
  after_script:
    - >
      curl --fail --silent --show-error --header "PRIVATE-TOKEN: $RAINBENCH_TOKEN" --data-urlencode body@verdict/comment.md
      "$CI_API_V4_URL/projects/$CI_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes"
  artifacts:
    when: always
    paths: [verdict]

nightly:
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  before_script:
    # A job's own token may not push. This one stays out of the checkout's files.
    - export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=remote.origin.pushurl
    - export GIT_CONFIG_VALUE_0="$CI_SERVER_PROTOCOL://rainbench:$RAINBENCH_TOKEN@$CI_SERVER_HOST:$CI_SERVER_PORT/$CI_PROJECT_PATH.git"
  script:
    - |
      "$PIPELINE/nightly" rainbench-history night $FLAGS $(printf -- '--pass %s ' $MANIFESTS) -- --threshold "$THRESHOLD" ${ACCEPT:+--accept "$ACCEPT"}
  artifacts:
    when: always
    paths: [night]
