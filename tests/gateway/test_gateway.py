import json
import stat
import sys
from urllib.parse import urlsplit

import httpx
import openai
import pytest

from ctxd.gateway.link import MOST_AT_ONCE
from tests.explain.mock_model import MockModel
from tests.gateway.running import running
from tests.support import eventually

STEPS = "".join(f"    total += {n}  # step {n} of the sum\n" for n in range(40))
SHOP = f'''
#- tax.py
def sales_tax(total):
    """Work out the sales tax."""
    login(password="hunter22")
{STEPS}    return total * 0.2
#- cart.py
def empty_cart(): return []
'''
OWN = {"type": "code", "content": "def mine(): ...", "metadata": {"path": "mine.py"}}


class Chat:
    def __init__(self, gateway):
        self.gateway = gateway
        self.client = openai.OpenAI(base_url=gateway.url, api_key=gateway.token, max_retries=0)

    def ask(self, question="How is the sales tax worked out?", mode=None, context=None, **options):
        message = {"role": "user", "content": question} | ({"context": context} if context else {})
        return self.client.chat.completions.create(
            model="any",
            messages=[*options.pop("earlier", []), message],
            extra_headers={"x-mcp-context-MODE": mode} if mode else {},
            **options,
        )

    def post(self, body=None, headers=None):
        body = body or {"messages": [{"role": "user", "content": "tax"}]}
        return httpx.post(
            f"{self.gateway.url}/v1/chat/completions",
            content=body if isinstance(body, bytes) else json.dumps(body),
            headers=self.gateway.authorization | (headers or {}),
            trust_env=False,
        )


@pytest.fixture
def chat(tree):
    with running(tree.add(SHOP).root) as gateway:
        yield Chat(gateway)


@pytest.fixture
def model(ctxd_home):
    with MockModel() as model:
        (ctxd_home / "config.toml").write_text(model.config())
        yield model


def text_of(chunks):
    return "".join(chunk.choices[0].delta.content or "" for chunk in chunks)


def test_without_a_model_the_context_is_the_answer(chat):
    assert [model.id for model in chat.client.models.list()] == ["ctxd"]
    assert chat.client.models.retrieve("ctxd").id == "ctxd"
    reply = chat.ask()
    best = reply.context[0]
    assert (best["type"], best["metadata"]["name"]) == ("code", "sales_tax")
    assert len(best["content"]) <= 256
    assert "tax.py:1" in reply.choices[0].message.content

    chunks = list(chat.ask(stream=True))
    assert chunks[0].choices[0].delta.role == "assistant"
    assert text_of(chunks) == reply.choices[0].message.content
    assert (chunks[-1].choices[0].finish_reason, chunks[-1].context) == ("stop", reply.context)

    for question in ("zzyzx", "", "tax " * 5000):
        assert chat.ask(question).choices[0].message.content


def test_auto_uses_the_clients_context_and_full_ignores_it(chat):
    assert chat.ask(context=[OWN]).context == [OWN]
    whole = chat.ask(context=[OWN], mode="FULL").context[0]["content"]
    assert whole.startswith("def sales_tax") and whole.endswith("return total * 0.2")
    assert "hunter22" not in whole


def test_an_item_of_the_clients_context_needs_only_its_content(chat):
    reply = chat.ask(context=[{"content": "mine", "metadata": None}])
    assert reply.context == [{"content": "mine", "type": "text", "metadata": {}}]


def test_stream_sends_every_match_in_chunks(tree):
    for n in range(20):
        tree.write(f"m{n}.py", "".join(f"def parcel_{n}_{k}(): ...\n" for k in range(100)))
    with running(tree.root) as gateway:
        chat = Chat(gateway)
        chunks = chat.ask("parcel", mode="stream", stream=True)
        batches = [batch for chunk in chunks if (batch := getattr(chunk, "context", None))]
        assert len(batches) > 1 and sum(map(len, batches)) == 2000
        assert len(chat.ask("parcel", mode="stream").context) == 2000
        assert chat.ask("zzyzx", mode="stream").context == []


def test_clients_that_leave_mid_stream_free_their_places(chat):
    for _ in range(MOST_AT_ONCE + 5):
        with chat.ask(mode="stream", stream=True) as chunks:
            next(chunks)
    assert chat.ask().context


def test_the_model_gets_the_context_and_no_secret(model, chat, tree):
    tree.write(".mcpconfig", "[redact]\npatterns = ['ACME-\\d+']\n")
    model.reply("It is ", "a fifth.")
    earlier = [
        {"role": "developer", "content": [{"type": "text", "text": "Be brief."}]},
        {"role": "user", "content": "My password is Otter2031!"},
        {"role": "assistant", "content": "Noted, ACME-77."},
    ]
    reply = chat.ask("sales tax for ACME-42?", mode="full", earlier=earlier, temperature=0.5)
    assert (reply.choices[0].message.content, reply.model) == ("It is a fifth.", "mock")
    assert text_of(chat.ask(stream=True)) == "It is a fifth."

    sent = model.requests[0]
    assert [m["role"] for m in sent.body["messages"]] == ["system", "user", "assistant", "user"]
    assert "Be brief." in sent.prompt and "return total * 0.2" in sent.prompt
    assert not any(secret in sent.prompt for secret in ("hunter22", "Otter2031", "ACME-"))
    assert (sent.body["model"], sent.body["temperature"]) == ("mock", 0.5)
    assert chat.gateway.token not in str(sent.headers)


def test_the_clients_own_context_is_redacted(model, chat):
    about = {"path": "a.yaml", "line": 3, "db": {"password": "otterpickle"}}
    reply = chat.ask(context=[{"type": "code", "content": "secret: hunter22", "metadata": about}])
    assert reply.context[0]["content"] == "secret: [REDACTED]"
    assert reply.context[0]["metadata"] == about | {"db": {"password": "[REDACTED]"}}
    assert "a.yaml:3" in model.requests[0].prompt and "hunter22" not in model.requests[0].prompt


def test_a_models_failure_is_a_status_or_else_an_error_event(model, chat):
    model.reply("It is", finish_reason="length")
    assert chat.ask().choices[0].finish_reason == "length"
    model.fail(429)
    with pytest.raises(openai.RateLimitError):
        chat.ask(stream=True)
    model.cut("It is")
    assert chat.post().status_code == 502
    with pytest.raises(openai.APIError, match="incomplete"):
        list(chat.ask(stream=True))


def test_a_client_that_leaves_hangs_up_on_the_model(model, chat):
    model.stall("It is")
    with chat.ask(stream=True) as chunks:
        next(chunks)
    assert model.hung_up.wait(30)


def test_what_does_not_fit_the_window_is_named_or_refused(model, chat, ctxd_home):
    (ctxd_home / "config.toml").write_text(model.config(window=512))
    reply = chat.ask(context=[OWN | {"content": "x " * 2000}, OWN])
    assert reply.context == [OWN] and "1 of 2" in reply.notices[0]
    for refused in ({"mode": "full"}, {"question": "tax " * 1000}):
        with pytest.raises(openai.APIStatusError, match=r"413.*model\.window"):
            chat.ask(**refused)


def test_a_model_off_this_machine_needs_consent(chat, ctxd_home):
    (ctxd_home / "config.toml").write_text('[model]\nurl = "https://model.invalid"\nname = "m"\n')
    with pytest.raises(openai.PermissionDeniedError, match="ctxd consent https"):
        chat.ask()


def test_strangers_are_refused(chat):
    port = urlsplit(chat.gateway.url).port
    for headers, status in [
        ({"Authorization": ""}, 401),
        ({"Authorization": f"Bearer {chat.gateway.token}x"}, 401),
        ({"Authorization": f"Basic {chat.gateway.token}"}, 401),
        ({"Host": f"rebound.example:{port}"}, 403),
        ({"Host": f"localhost.example:{port}"}, 403),
        ({"Origin": "https://page.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": f"localhost:{port}", "Origin": f"http://localhost:{port}"}, 200),
    ]:
        assert chat.post(headers=headers).status_code == status, headers
    assert httpx.get(f"{chat.gateway.url}/v1/models", trust_env=False).status_code == 401


def test_bad_requests_get_a_cause_and_a_remedy(chat):
    def saying(content, **more):
        return {"messages": [{"role": "user", "content": content, **more}]}

    nested = json.loads("[" * 600 + "]" * 600)
    for request, status, words in [
        ({"headers": {"X-MCP-Context-Mode": "all"}}, 400, "auto, full or stream"),
        ({"headers": {"X-MCP-Context-Version": "1"}}, 400, "20240615"),
        ({"body": b"{"}, 400, "JSON"),
        ({"body": b"\xff\xfe"}, 400, "JSON"),
        ({"body": b'{"x":' + b"[" * 100_000}, 400, "JSON"),
        ({"body": {"messages": []}}, 400, "messages"),
        ({"body": {"messages": [{"role": "system", "content": "hi"}]}}, 400, "role user"),
        ({"body": saying([{"type": "image_url"}])}, 400, "text only"),
        ({"body": saying("hi", context=[{"content": 1}])}, 400, "context[0].content"),
        ({"body": saying("hi", context=[OWN | {"metadata": {"a": nested}}])}, 400, "deep"),
        ({"body": saying("hi") | {"tools": [{}]}}, 400, "ctxd mcp"),
        ({"body": saying("x" * (1 << 20))}, 413, "1 MiB"),
    ]:
        response = chat.post(**request)
        assert response.status_code == status, (words, response.text)
        assert words in response.json()["error"]["message"]
    assert chat.post(headers={"X-Long": "x" * 10_000}).status_code == 400
    assert chat.post(json.dumps(saying("hi")).encode("utf-8-sig")).status_code == 200
    with pytest.raises(openai.NotFoundError):
        chat.client.embeddings.create(model="any", input="hi")


def test_it_outlives_the_daemon_and_follows_edits(chat, cli, tree):
    chat.ask()
    cli("stop")
    tree.write("refund.py", "def issue_refund(): ...\n")
    eventually(lambda: "refund.py" in chat.ask("issue refund").choices[0].message.content)


def test_the_url_and_the_token_stay_the_same(tree, cli, ctxd_home):
    with running(tree.root, "--port", "0") as first:
        assert "--port" in cli("http", status=1).stderr
        with running(tree.root, "--port", "0") as beside:
            assert beside.url != first.url and beside.token == first.token
    with running(tree.root) as again:
        assert again[:2] == first[:2]
    with running(tree.root, "--new-token") as renewed:
        assert renewed.url == first.url and renewed.token != first.token

    (file,) = ctxd_home.rglob("gateway.json")
    assert sys.platform == "win32" or stat.S_IMODE(file.stat().st_mode) == 0o600
    file.write_text("{")
    assert "Delete it" in cli("http", status=1).stderr


@pytest.mark.parametrize("stream", [False, True])
def test_a_secret_that_the_model_repeats_is_redacted(tree, model, chat, stream):
    tree.write(".mcpconfig", "[redact]\npatterns = ['ACME-\\d+']\n")
    said = (
        'It signs in with password="«hunter22»" for «ACME-4711».\n'
        "Use «Otter2031x» as the password, then wait.\n"
        "```yaml\nkind: Secret\ndata:\n  a: «a2lt»\n```"
    )
    pieces = said.replace("»", "«").split("«")
    model.reply(*"".join(pieces))
    reply = chat.ask(stream=stream)
    text = text_of(reply) if stream else reply.choices[0].message.content
    assert text == "[REDACTED]".join(pieces[::2])
