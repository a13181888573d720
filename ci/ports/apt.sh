# shellcheck shell=bash
# Fetches from this system's Debian mirrors, with lists of its own, so that the system stays as it is.

release_name() { sed -n 's/^VERSION_CODENAME=//p' /etc/os-release; }

# private_apt FOLDER deb|deb-src ARCHITECTURE ARGUMENT...: apt-get, as if nothing were installed.
private_apt() {
  local folder=$1 kind=$2 architecture=$3
  shift 3
  local options=(-qq -o "Dir::State=$folder" -o "Dir::State::status=$folder/status" -o "Dir::Cache=$folder"
    -o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=- -o "APT::Sandbox::User=$(id -un)"
    -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture")
  if [[ ! -e $folder/status ]]; then
    mkdir -p "$folder"/{lists,archives}/partial
    # shellcheck disable=SC2016 # apt fills these in
    apt-get indextargets --no-release-info --format "$kind"' $(REPO_URI) $(RELEASE) $(COMPONENT)' |
      grep -E " $(release_name)(-updates|-security)? main$" | sort -u >"$folder/sources.list"
    apt-get "${options[@]}" --error-on=any update
    touch "$folder/status"
  fi
  apt-get "${options[@]}" "$@"
}
