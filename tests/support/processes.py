"""Starts servers on loopback, each of which ends with its stack."""

import os
import socket
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

NGINX = """
daemon off; master_process off; pid {folder}/nginx.pid; error_log stderr; events {{}}
http {{
  access_log off; client_body_temp_path {folder}; proxy_temp_path {folder};
  fastcgi_temp_path {folder}; uwsgi_temp_path {folder}; scgi_temp_path {folder};
  {sites}
}}
"""


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def start(stack: ExitStack, command: list[str], port: int, env: dict[str, str]) -> subprocess.Popen[bytes]:
    process = stack.enter_context(subprocess.Popen(command, env=os.environ | env, stdout=subprocess.DEVNULL))
    stack.callback(process.terminate)
    for _ in range(400):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return process
        time.sleep(0.025)
    raise TimeoutError(f"{command[0]} did not start")


def start_nginx(stack: ExitStack, folder: str, sites: str, port: int) -> None:
    configuration = Path(folder, "nginx.conf")
    configuration.write_text(NGINX.format(folder=folder, sites=sites))
    start(stack, ["nginx", "-e", "stderr", "-c", str(configuration)], port, {})
