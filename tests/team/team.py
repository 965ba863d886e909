"""Starts what a team's server needs, runs team.ts against it, and then reads its logs. Takes: FOLDER

One server has a `per_caller` token, and two replicas behind nginx with Redis, both over TLS. Another
has `api.oauth`, and only its state folder.
"""

import json
import os
import shutil
import subprocess
import sys
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from gitea_server import Gitea, Json, running_gitea
from opentelemetry.proto.collector.metrics.v1.metrics_service_pb2 import ExportMetricsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from processes import free_ports, start, start_nginx

PEOPLE = ["alpha", "beta"]
TRACE, PARENT = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"
# A session of an older client stays with one replica. All else goes to each in turn.
SITES = """
upstream any {{ server 127.0.0.1:{first}; server 127.0.0.1:{second}; }}
upstream first {{ server 127.0.0.1:{first}; }}
map "$uri $http_mcp_method" $replicas {{ "/mcp " first; default any; }}
server {{
  listen 127.0.0.1:{front} ssl;
  ssl_certificate {folder}/server.pem; ssl_certificate_key {folder}/server.key;
  location / {{ proxy_pass http://$replicas; proxy_http_version 1.1; proxy_set_header Host $http_host; }}
}}
"""
API_OAUTH = """  oauth:
    authorize_url: /login/oauth/authorize
    token_url: /login/oauth/access_token
    scopes: [read:user, read:repository, write:issue]
    client_id: "{{ settings.client_id }}"
    client_secret: "{{ settings.client_secret }}"
"""
CLIENT_SETTINGS = """  client_id: { description: Id of the client in Gitea. }
  client_secret: { description: Its secret., secret: true, optional: true }
"""


def make_certificates(folder: str) -> None:
    def make(name: str, *more: str) -> None:
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", f"{name}.key"]
        command = ["openssl", "req", "-x509", *key, "-out", f"{name}.pem", "-subj", f"/CN={name}", *more]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)

    make("authority")
    extensions = ["-addext", "subjectAltName=DNS:localhost,IP:127.0.0.1", "-addext", "basicConstraints=CA:FALSE"]
    make("server", "-CA", "authority.pem", "-CAkey", "authority.key", *extensions)


def start_collector(stack: ExitStack) -> tuple[str, list[tuple[str, bytes]]]:
    """Its address, and the path and body of each request."""
    received: list[tuple[str, bytes]] = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            received.append((self.path, self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response_only(200)
            self.end_headers()

    collector = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
    stack.callback(collector.shutdown)
    threading.Thread(target=collector.serve_forever).start()
    return f"http://127.0.0.1:{collector.server_port}", received


def write_oauth_spec(folder: str) -> None:
    server = Path(shutil.copytree(f"{folder}/spec", f"{folder}/oauth-spec"), "server.yaml")
    replacements = {"  token:": CLIENT_SETTINGS, "  headers:": API_OAUTH}
    lines = server.read_text().splitlines(keepends=True)
    server.write_text("".join(replacements.get(line.split(":")[0] + ":", line) for line in lines))


def register(gitea: Gitea, redirect_url: str, has_a_secret: bool) -> Json:
    client = {"name": redirect_url, "redirect_uris": [redirect_url], "confidential_client": has_a_secret}
    return gitea.request("/api/v1/user/applications/oauth2", client)


def check_telemetry(received: list[tuple[str, bytes]], private: list[str]) -> None:
    traces = [ExportTraceServiceRequest.FromString(body) for path, body in received if path == "/v1/traces"]
    spans = [span for each in traces for resource in each.resource_spans for scope in resource.scope_spans for span in scope.spans]
    [call] = [span for span in spans if span.parent_span_id.hex() == PARENT]
    attributes = {pair.key: pair.value.string_value for pair in call.attributes}
    assert (call.name, call.trace_id.hex(), call.kind) == ("tools/call get_account", TRACE, call.SPAN_KIND_SERVER), call
    assert attributes["mcp.method.name"] == "tools/call" and attributes["gen_ai.tool.name"] == "get_account", attributes
    assert [span.name for span in spans if span.parent_span_id == call.span_id] == ["GET"]

    batches = [ExportMetricsServiceRequest.FromString(body) for path, body in received if path == "/v1/metrics"]
    metrics = [metric for each in batches for resource in each.resource_metrics for scope in resource.scope_metrics for metric in scope.metrics]
    assert {(metric.name, metric.unit) for metric in metrics} == {(f"mcp.server.{of}.duration", "s") for of in ["operation", "session"]}
    assert [text for text in private if any(text.encode() in body for _, body in received)] == []
    print(f"ok: OpenTelemetry's own decoder read {len(spans)} spans, and none holds a person or an argument")


def check_audit_log(log: Path, pseudonyms: dict[str, str], private: list[str]) -> None:
    lines = [json.loads(line) for line in log.read_text().splitlines()]
    writes = [(line["caller"], line["outcome"]) for line in lines if line["approved_by"] == "page"]
    assert writes == [(pseudonyms[person], outcome) for person in PEOPLE for outcome in ["started", "ok"]], writes
    assert len({line["call"].split("-")[0] for line in lines}) == 2, "both replicas served"
    assert [text for text in private if text in log.read_text()] == []
    print(f"ok: the audit log has {len(lines)} lines from two replicas")


def main(folder: str, stack: ExitStack) -> None:
    gitea = stack.enter_context(running_gitea())
    collector, received = start_collector(stack)
    issuer_port, store, first, second, front, alone = free_ports(6)
    issuer, replicated, single = f"http://127.0.0.1:{issuer_port}", f"https://localhost:{front}/mcp", f"http://localhost:{alone}/mcp"
    make_certificates(folder)
    write_oauth_spec(folder)

    tls = ["--tls-cert-file", f"{folder}/server.pem", "--tls-key-file", f"{folder}/server.key", "--tls-auth-clients", "no"]
    start(stack, ["redis-server", "--bind", "127.0.0.1", "--port", "0", "--tls-port", str(store), *tls, "--save", "", "--dir", folder], store, {})
    start_nginx(stack, folder, SITES.format(folder=folder, first=first, second=second, front=front), front)
    os.environ.update(TICKETS_GITEA_URL=gitea.address, TOOLCHARTER_OAUTH_CLIENT_ID="pages", TOOLCHARTER_OAUTH_CLIENT_SECRET=os.urandom(16).hex())
    shared = {
        "TOOLCHARTER_REDIS_URL": f"rediss://localhost:{store}",
        "TOOLCHARTER_SIGNING_KEY": os.urandom(32).hex(),
        "SSL_CERT_FILE": f"{folder}/authority.pem",
    }

    def serve(spec: str, *arguments: str) -> list[str]:
        return ["toolcharter", "serve", f"{folder}/{spec}", "--", *arguments]

    def hosted(spec: str, port: int, public_url: str) -> list[str]:
        return serve(spec, "--http", "--port", str(port), "--oauth-issuer", issuer, "--public-url", public_url, "--log-level", "error")

    typescript = ["node", "--experimental-strip-types", "--no-warnings"]
    start(stack, [*typescript, f"{folder}/issuer.ts", issuer, replicated, single], issuer_port, {})
    people = {person: gitea.add_person(person) for person in PEOPLE}
    with ExitStack() as servers:
        for port in first, second:
            own = {"XDG_STATE_HOME": f"{folder}/state-{port}", "OTEL_EXPORTER_OTLP_ENDPOINT": collector}
            start(servers, [*hosted("spec", port, replicated), "--audit-log", f"{folder}/audit.jsonl"], port, shared | own)
        client = register(gitea, f"{single}/connect/callback", True)
        start(servers, hosted("oauth-spec", alone, single), alone, {"TICKETS_CLIENT_ID": client["client_id"], "TICKETS_CLIENT_SECRET": client["client_secret"]})
        setup = {
            "issuer": issuer,
            "replicated": replicated,
            "single": single,
            "gitea": gitea.address,
            "people": people,
            "laptop": serve("oauth-spec", "--client-id", register(gitea, "http://127.0.0.1/callback", False)["client_id"]),
            "traceparent": f"00-{TRACE}-{PARENT}-01",
            "chromium": shutil.which("chromium"),
            "screenshots": os.environ["CARGO_TARGET_DIR"],
        }
        subprocess.run([*typescript, f"{folder}/team.ts", json.dumps(setup)], env=os.environ | {"NODE_EXTRA_CA_CERTS": shared["SSL_CERT_FILE"]}, check=True)

    private = [*PEOPLE, "Printer", *(token for _, token in people.values())]
    pseudonyms = {person: subprocess.check_output(serve("spec", "pseudonym", person), env=os.environ | shared, text=True).strip() for person in PEOPLE}
    check_audit_log(Path(folder, "audit.jsonl"), pseudonyms, private)
    check_telemetry(received, private)
    assert not any(Path(folder, f"state-{port}").exists() for port in (first, second)), "a replica keeps nothing itself"


if __name__ == "__main__":
    with ExitStack() as processes:
        main(sys.argv[1], processes)
