# Written by "hol-guard install", which replaces it. It only forwards.
# Hermes runs the tool if a callback raises or answers oddly, so every failure becomes a block.
import json
import os
import subprocess
import sys

HOOK_AS_JSON = "{{hook}}"
WITHHELD = "{{withheld}}"
# Well under the 30 seconds after which Hermes skips a callback.
DEADLINE_SECONDS = 25
# How the prompts begin that Hermes writes itself, as when a background process ends.
INJECTED = ("[SYSTEM:", "[IMPORTANT: Background process")

# Hermes says that a session is a subagent's before a model call, but not before a tool call.
# Each maps to the user's session that it descends from.
subagent_sessions = {}


def forward(event, **fields):
    payload = json.dumps({"hook_event_name": event, **fields}, default=str).encode()
    run = subprocess.run(json.loads(HOOK_AS_JSON), input=payload, capture_output=True, timeout=DEADLINE_SECONDS)
    if run.returncode != 0:
        raise RuntimeError(run.stderr.decode().strip())
    return json.loads(run.stdout or "{}")


def can_ask():
    # With approvals bypassed, Hermes says yes to an ask without showing it.
    try:
        from hermes_cli.config import load_config
        from tools.approval import is_approval_bypass_active

        modes = (load_config().get("approvals") or {}).values()
        return not is_approval_bypass_active() and "approve" not in modes
    except Exception:
        return False


def ids(fields):
    return {key: fields.get(key) for key in ("tool_name", "session_id", "tool_call_id")}


def before_tool(args=None, **fields):
    try:
        cwd = os.path.abspath(os.environ.get("TERMINAL_CWD") or ".")
        session = fields.get("session_id")
        answer = forward(
            "pre_tool_call",
            args=args,
            cwd=cwd,
            subagent_id=session if session in subagent_sessions else None,
            root_session_id=subagent_sessions.get(session),
            can_ask=can_ask(),
            masks_output=True,
            **ids(fields),
        )
        return answer or None
    except Exception as error:
        return {"action": "block", "message": f"hol-guard could not review this call: {error}"}


def end_call(args=None, **fields):
    is_background = isinstance(args, dict) and args.get("background") is True
    is_typing = fields.get("tool_name") in ("process", "process_manage")
    output = {"result": fields["result"]} if "result" in fields else {}
    answer = forward("transform_tool_result", is_still_running=is_background or is_typing, **ids(fields), **output)
    if "notice" in answer:
        print(answer["notice"], file=sys.stderr)
    return answer


def after_tool(**fields):
    try:
        answer = end_call(**fields)
        if "action" in answer:
            raise RuntimeError()
        return answer.get("result")
    except Exception:
        return WITHHELD


def after_unfinished_tool(status=None, args=None, **fields):
    # These calls have no result to transform.
    try:
        if status == "blocked":
            forward("tool_call_refused", **ids(fields))
        elif status in ("cancelled", "timeout"):
            end_call(args, **ids(fields))
    except Exception:
        pass


def before_model(user_message=None, **fields):
    try:
        session = fields.get("session_id")
        if fields.get("platform") == "subagent":
            parent = fields.get("parent_session_id") or None
            subagent_sessions[session] = subagent_sessions.get(parent, parent)
        is_users = session not in subagent_sessions and not str(user_message).startswith(INJECTED)
        return forward("pre_llm_call", user_message=user_message, session_id=session if is_users else None) or None
    except Exception:
        return None


def register(ctx):
    ctx.register_hook("pre_tool_call", before_tool)
    ctx.register_hook("transform_tool_result", after_tool)
    ctx.register_hook("post_tool_call", after_unfinished_tool)
    ctx.register_hook("pre_llm_call", before_model)
