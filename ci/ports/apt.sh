# shellcheck shell=bash
# Fetches from this system's Debian mirrors, with lists of its own, so that the system stays as it is.

release_name() { sed -n 's/^VERSION_CODENAME=//p' /etc/os-release; }

# sources_of deb|deb-src|sid: lines for a sources.list.
sources_of() {
  local sources
  # shellcheck disable=SC2016 # apt fills these in
  sources=$(apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' |
    grep -E " $(release_name)(-updates|-security)? main$" | sort -u)
  if [[ $1 == sid ]]; then
    awk -v release="$(release_name)" '$2 == release && !found++ {
      print "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]", $1, "sid main" }' <<<"$sources"
  else
    awk -v kind="$1" '{ print kind, $0 }' <<<"$sources"
  fi
}

# private_apt FOLDER deb|deb-src|sid ARCHITECTURE ARGUMENT...: apt-get, as if nothing were installed.
private_apt() {
  local folder=$1 kind=$2 architecture=$3
  shift 3
  local options=(-qq -o "Dir::State=$folder" -o "Dir::State::status=$folder/status" -o "Dir::Cache=$folder"
    -o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=- -o "APT::Sandbox::User=$(id -un)"
    -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture")
  if [[ ! -e $folder/status ]]; then
    mkdir -p "$folder"/{lists,archives}/partial
    sources_of "$kind" >"$folder/sources.list"
    apt-get "${options[@]}" --error-on=any update
    touch "$folder/status"
  fi
  apt-get "${options[@]}" "$@"
}

# unpack_from_sid ARCHITECTURE FOLDER PACKAGE...: Debian sid's packages and all that they need, unless FOLDER exists.
unpack_from_sid() {
  local architecture=$1 folder=$2 apt=$2.apt package
  shift 2
  [[ ! -d $folder ]] || return 0
  rm -rf "$apt"
  private_apt "$apt" sid "$architecture" install --download-only --no-install-recommends -y "$@"
  for package in "$apt"/archives/*.deb; do dpkg-deb --extract "$package" "$apt/unpacked"; done
  ln -sfnT usr/lib "$apt/unpacked/lib"
  mv "$apt/unpacked" "$folder"
  rm -rf "$apt"
}
