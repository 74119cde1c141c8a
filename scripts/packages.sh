# shellcheck shell=bash
# Sourced by the other scripts, from the repository root. `need PACKAGE...` provides those Debian or
# Ubuntu packages and the ones that every build needs. It installs them if it may, and otherwise
# unpacks them under build/packages.

unpacked=$PWD/build/packages
export PATH=$PATH:/usr/local/cuda/bin

is_present() {
  [[ -e $unpacked/usr/share/doc/$1 || -L $unpacked/usr/share/doc/$1 ]] ||
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]
}

# Unpacked files that name others by their installed paths must find them where they really are.
relocate() {
  local link target script path
  find "$unpacked" -xtype l | while read -r link; do
    target=$(readlink "$link")
    [[ $target == /* ]] || target=$(realpath -ms "$(dirname "${link#"$unpacked"}")/$target")
    [[ -e $target ]] || target=$unpacked$target
    ln -sfn "$target" "$link"
  done
  find "$unpacked" -name 'lib[cm].so' -type f | while read -r script; do
    while read -r path; do
      [[ -e $path ]] || sed -i "s| $path| $unpacked$path|" "$script"
    done < <(grep -oE ' (/usr)?/lib/[^ ]*' "$script")
  done
}

unpack() {
  local state=$PWD/build/apt package
  local apt=(apt-get -qq -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state"
    -o Debug::NoLocking=1)
  mkdir -p "$state"/{lists,archives}/partial "$unpacked"
  "${apt[@]}" update
  "${apt[@]}" install --yes --no-install-recommends --download-only "$@"
  for package in "$state"/archives/*.deb; do dpkg -x "$package" "$unpacked"; done
  relocate
}

use_unpacked() {
  local usr=$unpacked/usr triplet
  triplet=$(uname -m)-linux-gnu
  export PATH=$usr/bin:$PATH CMAKE_PREFIX_PATH=$usr LIBRARY_PATH=$usr/lib/$triplet
  export CXXFLAGS="-idirafter '$usr/include/$triplet' -idirafter '$usr/include' ${CXXFLAGS:-}"
  export LD_LIBRARY_PATH=$usr/lib/$triplet:$unpacked/lib/$triplet${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

need() {
  local package missing=() as_root=(env)
  for package in g++ cmake ninja-build libfmt-dev zlib1g-dev "$@"; do
    is_present "$package" || missing+=("$package")
  done
  if ((${#missing[@]} > 0)); then
    echo "Getting ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo -n env)
    if "${as_root[@]}" true 2>/dev/null; then
      "${as_root[@]}" apt-get -qq update
      "${as_root[@]}" DEBIAN_FRONTEND=noninteractive \
        apt-get -qq install --yes --no-install-recommends "${missing[@]}" >/dev/null
    else
      unpack "${missing[@]}"
    fi
  fi
  [[ ! -d $unpacked ]] || use_unpacked
}
