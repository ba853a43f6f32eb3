name: jmhmin
description: Fails a change that makes Java code slower, and says where and why on the pull request.
branding: { icon: activity, color: blue }

inputs:
  mode:
    description: >-
      `check` measures the change. `comment` puts the verdict of a finished run on its pull request, in a workflow that
      `workflow_run` starts. `history` counts the commits that were pushed to the main branch. `install` only puts jmhmin on
      the PATH.
    default: check
  project:
    description: The project's folder.
    default: .
  arguments:
    description: Further arguments of `jmhmin check` or `jmhmin history`, one on each line.
    default: ""
  name:
    description: The name of the artifact, the cache and the comment. Give each check of a workflow its own.
    default: jmhmin
  download-url:
    description: The folder that has the archives and SHA256SUMS. The default is the release of this Action.
    default: ""

outputs:
  status:
    description: The exit status of `jmhmin check`.
    value: ${{ steps.check.outputs.status }}

runs:
  using: composite
  steps:
    - shell: bash
      env:
        JMHMIN_MODE: ${{ inputs.mode }}
        JMHMIN_DOWNLOAD_URL: ${{ inputs.download-url }}
        JMHMIN_REPOSITORY: ${{ github.action_repository }}
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"

    # Any pull request can read a cache. Traces hold no secret, but a built base or a downloaded library might.
    # Without its lock file, jmhmin would not take the restored folder for its own.
    - if: inputs.mode == 'check'
      id: traces
      uses: actions/cache/restore@v4
      with:
        path: |
          ${{ runner.temp }}/jmhmin-out/${{ inputs.name }}/trace
          ${{ runner.temp }}/jmhmin-out/${{ inputs.name }}/jmhmin.lock
        key: jmhmin-traces-${{ inputs.name }}-${{ runner.os }}-${{ github.sha }}
        restore-keys: jmhmin-traces-${{ inputs.name }}-${{ runner.os }}-

    - if: inputs.mode == 'check'
      id: check
      shell: bash
      env:
        JMHMIN_PROJECT: ${{ inputs.project }}
        JMHMIN_ARGUMENTS: ${{ inputs.arguments }}
        JMHMIN_OUT: ${{ runner.temp }}/jmhmin-out/${{ inputs.name }}
      run: bash "$GITHUB_ACTION_PATH/action/check.sh"

    - if: ${{ !cancelled() && inputs.mode == 'check' }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.name }}
        path: |
          ${{ runner.temp }}/jmhmin-out/${{ inputs.name }}/check/check.json
          ${{ runner.temp }}/jmhmin-out/${{ inputs.name }}/check/junit.xml
        if-no-files-found: ignore
        overwrite: true

    - if: ${{ !cancelled() && steps.traces.outputs.cache-primary-key && steps.traces.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v4
      with:
        path: |
          ${{ runner.temp }}/jmhmin-out/${{ inputs.name }}/trace
          ${{ runner.temp }}/jmhmin-out/${{ inputs.name }}/jmhmin.lock
        key: ${{ steps.traces.outputs.cache-primary-key }}

    # A cache can't be changed, so each run saves a new one. The store holds only names and counts.
    - if: inputs.mode == 'history'
      id: store
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/jmhmin-history/${{ inputs.name }}.jsonl
        key: jmhmin-history-${{ inputs.name }}-${{ runner.os }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: jmhmin-history-${{ inputs.name }}-${{ runner.os }}-

    - if: inputs.mode == 'history'
      shell: bash
      env:
        JMHMIN_PROJECT: ${{ inputs.project }}
        JMHMIN_ARGUMENTS: ${{ inputs.arguments }}
        JMHMIN_OUT: ${{ runner.temp }}/jmhmin-out/${{ inputs.name }}-history
        JMHMIN_STORE: ${{ runner.temp }}/jmhmin-history/${{ inputs.name }}.jsonl
      run: bash "$GITHUB_ACTION_PATH/action/history.sh"

    # What a cancelled run has counted is kept too.
    - if: ${{ always() && steps.store.outputs.cache-primary-key }}
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/jmhmin-history/${{ inputs.name }}.jsonl
        key: ${{ steps.store.outputs.cache-primary-key }}

    - if: ${{ !cancelled() && inputs.mode == 'history' }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.name }}-history
        path: |
          ${{ runner.temp }}/jmhmin-history/${{ inputs.name }}.jsonl
          ${{ runner.temp }}/jmhmin-out/${{ inputs.name }}-history/report.html
        if-no-files-found: ignore
        overwrite: true

    # A check that failed early has left no artifact, and the comment then says so.
    - if: inputs.mode == 'comment'
      uses: actions/download-artifact@v4
      continue-on-error: true
      with:
        name: ${{ inputs.name }}
        path: ${{ runner.temp }}/jmhmin-result/${{ inputs.name }}
        run-id: ${{ github.event.workflow_run.id }}
        github-token: ${{ github.token }}

    - if: inputs.mode == 'comment'
      shell: bash
      env:
        JMHMIN_NAME: ${{ inputs.name }}
        JMHMIN_RESULT: ${{ runner.temp }}/jmhmin-result/${{ inputs.name }}/check.json
        JMHMIN_TOKEN: ${{ github.token }}
      run: bash "$GITHUB_ACTION_PATH/action/comment.sh"
