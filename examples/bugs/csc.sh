#!/bin/sh
# Builds one C# file into FOLDER/NAME.dll with the SDK's compiler alone: no
# project and no NuGet. The result runs on that SDK's runtime and any later one.
#
#   csc.sh Codec.cs [FOLDER]      $DOTNET names the SDK's host; the default is dotnet
set -eu
if [ $# -lt 1 ] || [ $# -gt 2 ]; then
  echo "usage: csc.sh FILE.cs [FOLDER]" >&2
  exit 2
fi
source=$1 folder=${2:-.} dotnet=${DOTNET:-dotnet}
name=$(basename "$source" .cs)

# The last line names the newest SDK, as in: 10.0.401 [/usr/share/dotnet/sdk]
sdk=$("$dotnet" --list-sdks | sed -n '$s/^\([^ ]*\) \[\(.*\)\]$/\2\/\1/p')
if [ -z "$sdk" ]; then
  echo "csc.sh: $dotnet has no SDK; set DOTNET to a host that has one" >&2
  exit 2
fi
major=$(basename "$sdk" | cut -d. -f1)

for references in "$sdk/../../packs/Microsoft.NETCore.App.Ref/$major".*/ref/net*; do :; done
set --
for reference in "$references"/*.dll; do
  set -- "$@" "-reference:$reference"
done

mkdir -p "$folder"
DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 "$dotnet" "$sdk/Roslyn/bincore/csc.dll" \
  -nologo -noconfig -optimize -deterministic -unsafe "-out:$folder/$name.dll" "$@" "$source"
cat >"$folder/$name.runtimeconfig.json" <<EOF
{
  "runtimeOptions": {
    "framework": { "name": "Microsoft.NETCore.App", "version": "$major.0.0" },
    "rollForward": "Major",
    "configProperties": { "System.Globalization.Invariant": true }
  }
}
EOF
