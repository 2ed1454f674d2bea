"""The tools, resources and prompts that the official conformance suite asks a server to have."""

from mcp import types
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

server = MCPServer("samples", log_level="ERROR")
TEXT = types.TextContent(text="A sample.")
IMAGE = types.ImageContent(data="iVBORw0KGgo=", mime_type="image/png")
AUDIO = types.AudioContent(data="UklGRg==", mime_type="audio/wav")
EMBEDDED = types.EmbeddedResource(
    resource=types.TextResourceContents(uri="test://embedded", mime_type="text/plain", text="A sample.")
)


def tool(name):
    return server.tool(name, description="A sample.", annotations=types.ToolAnnotations(read_only_hint=True))


def returning(*content):
    return lambda: types.CallToolResult(content=list(content))


def from_user(*content):
    return [{"role": "user", "content": part} for part in content]


tool("test_simple_text")(returning(TEXT))
tool("test_image_content")(returning(IMAGE))
tool("test_audio_content")(returning(AUDIO))
tool("test_embedded_resource")(returning(EMBEDDED))
tool("test_multiple_content_types")(returning(TEXT, IMAGE, EMBEDDED))


@tool("test_error_handling")
def failing():
    raise ToolError("as the suite asks")


@tool("test_tool_with_progress")
async def with_progress(context: Context):
    for done in (0, 50, 100):
        await context.report_progress(done, 100)
    return "Done."


server.resource("test://static-text", name="text")(lambda: "A sample.")
server.resource("test://static-binary", name="binary", mime_type="image/png")(lambda: b"\x89PNG")
server.resource("test://watched-resource", name="watched")(lambda: "A sample.")
server.resource("test://template/{id}/data", name="data")(lambda id: f"Data of {id}.")
for name, messages in {
    "test_simple_prompt": lambda: from_user(TEXT),
    "test_prompt_with_arguments": lambda arg1, arg2: f"With {arg1} and {arg2}.",
    "test_prompt_with_embedded_resource": lambda resourceUri: from_user(EMBEDDED, TEXT),
    "test_prompt_with_image": lambda: from_user(IMAGE, TEXT),
}.items():
    server.prompt(name, description="A sample.")(messages)


@server.completion()
async def complete(_reference, _argument, _context):
    return types.Completion(values=["sample"])


server.run()
