# shellcheck shell=bash
# Sourced by the other scripts: installs missing Debian or Ubuntu packages, saying so, and builds.

# shellcheck disable=SC2034  # the lists are for the scripts that source this file
BUILD_PACKAGES=(gcc libc6-dev make cmake pkg-config libtiff-dev libpng-dev zlib1g-dev libjansson-dev
    libexpat1-dev libyaml-dev libarchive-dev libhdf5-dev libmatio-dev
    ocl-icd-opencl-dev libvulkan-dev glslang-tools)
# shellcheck disable=SC2034
TEST_PACKAGES=(libcmocka-dev pocl-opencl-icd mesa-vulkan-drivers vulkan-validationlayers
    libopenmpi-dev openmpi-bin)
# shellcheck disable=SC2034
TIDY_PACKAGES=(clang clang-tidy libomp-dev)
if [[ $(uname -m) == x86_64 ]]; then
    TEST_PACKAGES+=(gcc-offload-nvptx)
fi

install_missing() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu. If the build fails, install the like of: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing with apt-get: ${missing[*]}" >&2
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "That needs root, and there is no sudo. Have them installed, then try again." >&2
            return 1
        fi
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# build FOLDER [CMAKE OPTION...]: shows the build's output only if it fails.
build() {
    local folder=$1
    shift
    echo "Building in $folder" >&2
    mkdir -p "$folder"
    { cmake -S . -B "$folder" "$@" && cmake --build "$folder" --parallel "$(nproc)"; } \
        >"$folder/build.log" 2>&1 || {
        cat "$folder/build.log" >&2
        return 1
    }
}

# python_tools GROUP: installs a dependency group of pyproject.toml into build-python.
python_tools() {
    if [[ ! -x build-python/bin/pip ]]; then
        python3 -c 'import ensurepip' 2>/dev/null || install_missing python3-venv
        python3 -m venv build-python
        build-python/bin/pip install --quiet 'pip>=25.1'
    fi
    build-python/bin/pip install --quiet --no-compile --group "$1"
}
