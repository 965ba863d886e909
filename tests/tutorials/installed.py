"""Starts the tutorial's server as a host would: from its configuration, and from its bundle.

Takes: HOME PROJECT UNPACKED_BUNDLE
"""

import hashlib
import json
import sys
from pathlib import Path

import host

home, project, unpacked = map(Path, sys.argv[1:])


def count_words(launch: host.Json) -> None:
    command = [launch["command"], *launch.get("args", [])]
    assert Path(command[0]).is_absolute(), command
    result = host.call(command, launch.get("env", {}), "count_words", {"text": "a bb ccc", "shortest": 2})
    assert result["structuredContent"] == {"words": 2}, result


count_words(json.loads((home / ".cursor/mcp.json").read_text())["mcpServers"]["text-tools"])

manifest = json.loads((unpacked / "manifest.json").read_text())
options = manifest["user_config"]
assert [name for name, option in options.items() if option.get("sensitive")] == ["licence_key"]
assert [name for name, option in options.items() if option["required"]] == ["licence_key"]
launch = json.dumps(manifest["server"]["mcp_config"]).replace("${__dirname}", str(unpacked))
for name, option in options.items():
    launch = launch.replace(f"${{user_config.{name}}}", str(option.get("default", "typed-by-the-user")))
assert "${" not in launch, launch
count_words(json.loads(launch))

[bundle] = (project / "dist").glob("*.mcpb")
listing = json.loads((project / "dist/server.json").read_text())
package, *others = listing["packages"]
assert [each["identifier"] for each in others] == ["@example/text-tools", "text-tools-mcp", "ghcr.io/example/text-tools:0.1.0"]
assert listing["name"] == "io.github.example/text-tools"
assert package["identifier"] == f"https://github.com/example/text-tools/releases/download/v0.1.0/{bundle.name}"
assert package["fileSha256"] == hashlib.sha256(bundle.read_bytes()).hexdigest()
assert [each["name"] for each in package["environmentVariables"] if each["isSecret"]] == ["TEXT_TOOLS_LICENCE_KEY"]
print("The installed server and the bundle both answer.")
