name: cargo adversarial
description: Find faults in a Rust service, or the edge, misuse and abuse cases that it has no test for
branding: { icon: shield, color: orange }

inputs:
  command:
    description: >-
      `check` fails when a case has no test. `run` builds and starts the service, and fails on a
      new finding or a record that claims too much
    default: check
  manifest-path:
    description: The workspace's Cargo.toml
    default: Cargo.toml
  package:
    description: Only this package of the workspace
    default: ""
  deny:
    description: For check, the least severity that needs a test. By default, what adversarial.toml says
    default: ""
  since:
    description: Gate only on what changed since this revision. Needs a checkout with full history
    default: ""

runs:
  using: composite
  steps:
    # A branch or a tag can move, so the cache goes by the action's own source.
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find Cargo.* adversarial-* cargo-adversarial crates -type f | sort | xargs cat | git hash-object --stdin)
        echo "digest=$digest" >> "$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/cargo-adversarial
        key: cargo-adversarial-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}
    # From here, the project's rust-toolchain.toml does not choose the compiler.
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      run: cargo install --locked --path cargo-adversarial --root "$RUNNER_TEMP/cargo-adversarial"
    # Saved before the check, because a job that fails saves nothing.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/cargo-adversarial
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        PACKAGE: ${{ inputs.package }}
        MANIFEST: ${{ inputs.manifest-path }}
        DENY: ${{ inputs.deny }}
        SINCE: ${{ inputs.since }}
      run: |
        echo "$RUNNER_TEMP/cargo-adversarial/bin" >> "$GITHUB_PATH"
        case $COMMAND in
          check) command=(check) ;;
          run) command=(run --check) ;;
          *) echo "::error::the input 'command' must be check or run"; exit 2 ;;
        esac
        "$RUNNER_TEMP/cargo-adversarial/bin/cargo-adversarial" "${command[@]}" --format github \
          "--manifest-path=$MANIFEST" ${PACKAGE:+"--package=$PACKAGE"} \
          ${DENY:+"--deny=$DENY"} ${SINCE:+"--since=$SINCE"}
