name: cargo adversarial
description: Fail when an edge, misuse or abuse case of a Rust service has no test
branding: { icon: shield, color: orange }

inputs:
  manifest-path:
    description: The workspace's Cargo.toml
    default: Cargo.toml
  deny:
    description: The least severity that needs a test. By default, what adversarial.toml says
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
        digest=$(find Cargo.* adversarial-* cargo-adversarial -type f | sort | xargs cat | git hash-object --stdin)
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
        MANIFEST: ${{ inputs.manifest-path }}
        DENY: ${{ inputs.deny }}
        SINCE: ${{ inputs.since }}
      run: |
        echo "$RUNNER_TEMP/cargo-adversarial/bin" >> "$GITHUB_PATH"
        "$RUNNER_TEMP/cargo-adversarial/bin/cargo-adversarial" check --format github \
          "--manifest-path=$MANIFEST" ${DENY:+"--deny=$DENY"} ${SINCE:+"--since=$SINCE"}
