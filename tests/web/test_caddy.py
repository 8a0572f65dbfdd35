"""The site over HTTPS, through the real Caddy and the Caddyfile that Compose mounts."""

import json
import os
import shutil
import socket
import ssl
import subprocess
from contextlib import contextmanager, suppress
from http.client import HTTPSConnection

import pytest

from pitchcast.config.load import load_config
from tests.support.manual import ROOT
from tests.support.operator import Operator, eventually
from tests.support.service import serving

# Caddy signs `localhost` itself, and so asks no certificate authority.
ON_LOOPBACK = """{{
    admin off
    auto_https disable_redirects
    default_bind 127.0.0.1
    skip_install_trust
}}
import {}
"""


@contextmanager
def behind_caddy(upstream, folder):
    """Yields a function that gets a path exactly as it is written, and checks the certificate."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (folder / "Caddyfile").write_text(ON_LOOPBACK.format(ROOT / "Caddyfile"))
    variables = {"PITCHCAST_DOMAIN": f"localhost:{port}", "PITCHCAST_UPSTREAM": upstream.rstrip("/")}
    variables |= {"XDG_DATA_HOME": str(folder), "XDG_CONFIG_HOME": str(folder)}

    def get(path):
        trust = ssl.create_default_context(cafile=folder / "caddy/pki/authorities/local/root.crt")
        connection = HTTPSConnection("localhost", port, context=trust, timeout=30)
        connection.request("GET", path)
        reply = connection.getresponse()
        return reply.status, reply.read().decode()

    def is_up():
        with suppress(OSError):
            return get("/healthz")

    with subprocess.Popen(["caddy", "run"], cwd=folder, env=os.environ | variables) as caddy:
        try:
            eventually(is_up)
            yield get
        finally:
            caddy.kill()


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("caddy"), reason="needs Caddy")
def test_the_site_is_public_and_the_metrics_are_not(tmp_path):
    operator = Operator(tmp_path)
    with serving(operator) as (_, address), behind_caddy(address, tmp_path) as get:
        eventually(lambda: get("/league/index.html")[0] == 200)
        assert json.loads(get("/healthz")[1])["healthy"]
        for path in ("/metrics", "/metrics/", "//metrics", "/%6detrics", "/league/../metrics", "/metrics?a"):
            status, text = get(path)
            assert (status, "pitchcast_cycles" in text) == (404, False), path


@pytest.mark.skipif(not shutil.which("docker-compose"), reason="needs Docker Compose")
@pytest.mark.parametrize(
    ("domain", "caddies", "address"), [("", 0, None), ("a.example", 1, "https://a.example")]
)
def test_a_domain_in_the_env_file_starts_caddy_and_gives_posts_their_links(
    tmp_path, monkeypatch, domain, caddies, address
):
    shutil.copy(ROOT / "compose.yaml", tmp_path)
    (tmp_path / ".env").write_text(f"PITCHCAST_DOMAIN={domain}\n" if domain else "")
    resolved = subprocess.check_output(["docker-compose", "config", "--format", "json"], cwd=tmp_path)
    services = json.loads(resolved)["services"]
    assert services["caddy"]["scale"] == caddies
    assert [port["host_ip"] for port in services["pitchcast"]["ports"]] == ["127.0.0.1"]

    monkeypatch.setenv("PITCHCAST_SITE_URL", services["pitchcast"]["environment"]["PITCHCAST_SITE_URL"])
    assert load_config(Operator(tmp_path).config_path).settings.site.base_url == address
