name: Set up
description: Node, Python, and on Linux what Electron needs. The npm scripts get the rest themselves.

inputs:
  node:
    description: The version of Node
    default: "24"

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v5
      with:
        node-version: ${{ inputs.node }}
        cache: npm
    - uses: actions/setup-python@v6
      with:
        python-version: "3.12"
    - if: runner.os == 'Linux'
      shell: bash
      run: |
        sudo apt-get update -qq
        sudo apt-get install -y -qq --no-install-recommends xvfb xauth dbus gnome-keyring libsecret-1-0
        # Chromium's sandbox needs user namespaces, which Ubuntu denies to programs that it does not know.
        sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
