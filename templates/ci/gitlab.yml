# No job here has `rules`. A rule for merge requests would start a pipeline without your other jobs, and GitLab would
# then ignore whether your tests pass.
{% if ci.shards.is_some() %}.{% endif %}jmhmin:
  stage: test
  image: [[ ci.image() ]]
  variables:
    GIT_DEPTH: 0
    JMHMIN_PROJECT: [[ ci.folder().as_deref().unwrap_or(".") ]]
    JMHMIN_RELEASE: https://github.com/[[ ci.repository ]]/releases/download/v[[ ci.version ]]
  before_script:
    - archive="jmhmin-[[ ci.version ]]-linux-$(uname -m | sed s/aarch64/aarch_64/).tar.gz" bin="$(mktemp -d)"
    - (cd "$bin" && curl -fsSL -O "$JMHMIN_RELEASE/$archive" -O "$JMHMIN_RELEASE/SHA256SUMS" && grep -F "$archive" SHA256SUMS | sha256sum -c && tar -xzf "$archive")
    - export PATH="$bin:$PATH"
    # In a merge request's pipeline, and on the default branch, GitLab's variables name the base.
    - test -n "$CI_MERGE_REQUEST_IID" || test "$CI_COMMIT_BRANCH" = "$CI_DEFAULT_BRANCH" || base="origin/$CI_DEFAULT_BRANCH"
{%- if let Some(shards) = ci.shards %}

jmhmin-plan:
  extends: .jmhmin
  script:
    - jmhmin check "./$JMHMIN_PROJECT" ${base:+"--base=$base"} --shards [[ shards ]] --plan .jmhmin-ci/plan.json
  artifacts: { paths: [.jmhmin-ci/plan.json] }

jmhmin-measure:
  extends: .jmhmin
  needs: [jmhmin-plan]
  parallel: [[ shards ]]
  script:
    # Once the shard's file is written, the verdict is the next job's.
    - results=".jmhmin-ci/shard-$CI_NODE_INDEX.json"
    - jmhmin check "./$JMHMIN_PROJECT" --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --plan .jmhmin-ci/plan.json --results "$results" || test -f "$results"
  artifacts: { paths: [.jmhmin-ci/shard-*.json] }

jmhmin:
  extends: .jmhmin
  needs: [jmhmin-measure]
  script:
    - jmhmin merge .jmhmin-ci/shard-*.json --format junit >.jmhmin-ci/junit.xml || true
    - jmhmin merge .jmhmin-ci/shard-*.json --format markdown >.jmhmin-ci/summary.md || true
    - jmhmin merge .jmhmin-ci/shard-*.json
  artifacts:
    when: always
    expose_as: Performance
    paths: [.jmhmin-ci/summary.md]
    reports: { junit: .jmhmin-ci/junit.xml }
{%- else %}
  script:
    - jmhmin check "./$JMHMIN_PROJECT" ${base:+"--base=$base"} --out .jmhmin-ci
  cache: { key: jmhmin-traces, paths: [.jmhmin-ci/trace, .jmhmin-ci/jmhmin.lock], when: always }
  artifacts:
    when: always
    expose_as: Performance
    paths: [.jmhmin-ci/check/summary.md]
    reports: { junit: .jmhmin-ci/check/junit.xml, codequality: .jmhmin-ci/check/code-quality.json }
{%- endif %}
