"""The exports, read by Graphviz, Mermaid and Chromium."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect, sync_playwright

from conftest import Agent
from node_packages import package
from requirements import needs
from scripted_reviewers import NO_MODEL
from teams import LISTING, PENDING, ROW, delegated_write, through_three_agents
from writegate_tools import lineage
from writegate_tools.lineage import Edge, Graph, Node, render
from writegate_tools.runtime import Runtime, Settings

HOSTILE = [
    '"]; evil -> node [label="x',
    '"] --> evil["x',
    "</script><img src=x onerror=document.title='run'>",
    "<b>bold</b> **bold** _it_ `code` &amp; &#60; #35; $$x$$",
    "back\\slash \\N \\l \\",
    "%%{init: {'theme':'dark'}}%% click s_1 call run()",
    "direction TB end subgraph",
    "style a fill:#f00; classDef x:#f;",
    "fa:fa-car 1. - [a](b) | {{x}}",
    "12. 日本語 émoji 🚀",
]


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    """Every kind of node with hostile text in it, and then each hostile text as a label."""
    agent = Agent(Runtime(Settings(db=tmp_path_factory.mktemp("graph") / "ledger.db", model_dir=NO_MODEL)))
    real = delegated_write(agent, "\n\x1b\u202e".join(HOSTILE))
    labelled = [Node(id=f"d_{100 + at}", kind="source", label=text, text=text) for at, text in enumerate(HOSTILE)]
    return Graph(title=HOSTILE[2] + HOSTILE[0], nodes=[*real.nodes, *labelled], edges=real.edges)


@pytest.fixture(scope="module")
def browser(graph):
    """It starts after the graph is made, since no other event loop can run beside Playwright's."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=needs("chromium"))


@pytest.fixture
def page(browser):
    """A page with no network, which must log no error and ask for nothing but files."""
    context, faults = browser.new_context(offline=True, viewport={"width": 1400, "height": 800}), []
    page = context.new_page()
    page.on("pageerror", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith("file:") or faults.append(request.url))
    yield page
    context.close()
    assert faults == []


@pytest.fixture
def show(page, tmp_path):
    def show(graph):
        (path := tmp_path / "graph.html").write_text(render(graph, "html"), encoding="ascii")
        page.goto(path.as_uri())

    return show


def node(page, identifier):
    return page.locator(f'.node[data-id="{identifier}"]')


def squeezed(text):
    return "".join(text.split())


def test_graphviz_draws_the_same_nodes_and_edges_with_text_as_text(graph):
    done = subprocess.run([needs("dot"), "-Tsvg"], input=render(graph, "dot").encode(), capture_output=True, check=True)
    groups = ElementTree.fromstring(done.stdout).findall(".//{*}g[@class]")
    drawn = {
        kind: {
            g.findtext("{*}title"): "".join(t.text for t in g.findall("{*}text"))
            for g in groups
            if g.get("class") == kind
        }
        for kind in ("node", "edge")
    }
    assert drawn["node"].keys() == {node.id for node in graph.nodes}
    assert drawn["edge"] == {f"{edge.source}->{edge.target}": edge.relation for edge in graph.edges}
    for at, text in enumerate(HOSTILE):
        assert squeezed(drawn["node"][f"d_{100 + at}"]).endswith(squeezed(text))


def test_mermaid_draws_the_same_nodes_and_edges_with_text_as_text(graph, page):
    page.add_script_tag(path=package("mermaid") / "dist" / "mermaid.min.js")
    draw = "async (source) => { document.body.innerHTML = (await mermaid.render('drawn', source)).svg }"
    page.evaluate(draw, render(graph, "mermaid"))
    labels = page.locator("g.node").all_text_contents()
    assert (len(labels), page.locator(".flowchart-link").count()) == (len(graph.nodes), len(graph.edges))
    for at, text in enumerate(HOSTILE):
        assert squeezed(f"source · d_{100 + at}{text}") in map(squeezed, labels)
    assert page.locator("g.node :is(b, strong, em, img, a, i, math)").count() == 0


def test_json_reads_back_as_the_same_graph(graph):
    assert Graph.model_validate_json(render(graph, "json")) == graph


def test_text_cannot_drive_a_terminal(graph):
    assert render(graph, "text").replace("\n", "").isprintable()


def test_the_page_shows_hostile_text_as_text(graph, page, show):
    show(graph)
    expect(page.locator(".node")).to_have_count(len(graph.nodes))
    for at in (2, 3):
        node(page, f"d_{100 + at}").click()
        expect(page.locator("aside pre")).to_have_text(HOSTILE[at])
    assert (page.title(), page.locator("img, b").count()) == (graph.title, 0)


def test_the_page_does_not_obey_a_mark_that_reverses_text(page, show):
    reversing = "safe \u202etxt.exe"
    show(Graph(title=reversing, nodes=[Node(id="d_1", kind="source", label=reversing, text=reversing)], edges=[]))
    node(page, "d_1").click()
    shown = page.locator(".view").text_content()
    assert (shown.count("safe ⟨U+202E⟩txt.exe"), "\u202e" in shown) == (4, False)


def test_one_click_on_a_claim_shows_its_whole_path_and_its_original_quote(gate, page, show):
    # Playwright's event loop is running in this thread.
    with ThreadPoolExecutor() as pool:
        result = pool.submit(lambda: through_three_agents(gate).verify(f"{PENDING} [REF|a_5].")).result()
    show(lineage.graph_of_decision(gate.runtime.ledger, result.id))
    node(page, "v_1.1").click()
    assert page.locator("aside blockquote").text_content() == ROW
    path = page.get_by_role("list", name="Path from the source").get_by_role("button")
    expect(path).to_have_text([f"d_1 · {LISTING}", "a_3 · reader", "a_4 · analyst", "a_5 · lead"])
    expect(node(page, "d_2")).not_to_contain_class("on")
    for key, reached in [*(("ArrowLeft", key) for key in ("a_5", "a_4", "a_3")), ("ArrowRight", "a_4")]:
        page.keyboard.press(key)
        expect(node(page, reached)).to_be_focused()


def large_graph(chains=400):
    nodes, edges = [], []
    for n in range(1, chains + 1):
        quote = {"key": f"d_{n}", "quote": f"pod-{n} Pending", "start": 0, "end": 9, "via": [f"a_{n}"]}
        evidence = [quote | {"provenance": "live", "acquired": "captured"}]
        chain = [
            Node(id=f"s_{n}", kind="tool_call", label="kubectl"),
            Node(id=f"d_{n}", kind="source", label=f"kubectl get pod pod-{n}", status="live"),
            Node(id=f"a_{n}", kind="report", label="reader"),
            Node(id=f"v_{n}.1", kind="claim", label=f"pod-{n} is stuck", status="supported", evidence=evidence),
            Node(id=f"v_{n}", kind="decision", label="ticket", status="allow"),
        ]
        nodes += chain
        edges += [Edge(source=one.id, target=other.id, relation="feeds") for one, other in pairwise(chain)]
    return Graph(title="Large", nodes=nodes, edges=edges)


def test_a_claim_among_2000_nodes_is_found_and_narrowed_to_by_keyboard(page, show):
    show(large_graph())
    expect(page.get_by_role("status")).to_have_text("2,000 nodes")
    page.keyboard.press("/")
    page.keyboard.type("pod-377 is")
    page.keyboard.press("Enter")
    expect(node(page, "v_377.1")).to_be_in_viewport()
    expect(node(page, "d_377")).to_be_in_viewport()
    page.keyboard.press("Escape")
    page.keyboard.press("l")
    expect(page.locator(".node:visible")).to_have_count(5)
    page.keyboard.press("Escape")
    expect(page.get_by_role("status")).to_have_text("2,000 nodes")
    expect(node(page, "v_377.1")).to_be_in_viewport()
