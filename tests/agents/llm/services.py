"""Hosted services as far as they differ, each an `answer` for the loopback endpoint.

The refusals are in the words that each service's documentation, source or users' bug reports give.
"""

import json

LINE = 'Mina: "We need timber."'
THOUGHT = "Okay, the user wants a line. Let me think."
THOUGHT_TOKENS = 300


def refusal(message, status=400):
    return status, {"error": {"message": message, "type": "invalid_request_error"}}


def answer(body, *, thinks=False, shown_as=None):
    """Reasoning comes first, and counts towards the limit."""
    choosing = "JSON" in body["messages"][-1]["content"]
    limit = body.get("max_tokens") or body["max_completion_tokens"]
    fits = not thinks or limit > THOUGHT_TOKENS
    message = {"content": (json.dumps({"choice": "rest"}) if choosing else LINE) if fits else ""}
    choice = {"message": message | ({shown_as: THOUGHT} if thinks and shown_as else {})}
    if choosing and body.get("logprobs"):
        rivals = [{"token": "rest", "logprob": -0.2}, {"token": "go", "logprob": -1.8}]
        tokens = [{"token": text, "logprob": -0.2, "top_logprobs": rivals} for text in ('{"choice": "', "rest", '"}')]
        choice["logprobs"] = {"content": tokens}
    usage = {"prompt_tokens": 40, "completion_tokens": 10, "total_tokens": 50 + thinks * min(limit, THOUGHT_TOKENS)}
    return 200, {"choices": [choice | {"finish_reason": "stop" if fits else "length"}], "usage": usage}


def ollama(body):
    """A thinking model thinks unless `reasoning_effort` is none. Unknown fields and /no_think are ignored."""
    effort = body.get("reasoning_effort", "medium")
    if effort not in ("high", "medium", "low", "none"):
        return refusal(f"""invalid reasoning value: '{effort}' (must be "high", "medium", "low", or "none")""")
    return answer(body, thinks=effort != "none", shown_as="reasoning")


def ollama_gpt_oss(body):
    """It has levels of thinking, and no way to turn it off."""
    return answer(body, thinks=True, shown_as="reasoning")


def vllm(body):
    thinks = body.get("chat_template_kwargs", {}).get("enable_thinking", True)
    return answer(body, thinks=thinks, shown_as="reasoning_content")


def openai_reasoning(body):
    if unknown := sorted(body.keys() & {"chat_template_kwargs", "enable_thinking"}):
        return refusal(f"Unknown parameter: '{unknown[0]}'.")
    if "max_tokens" in body:
        return refusal(
            "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
        )
    if "temperature" in body:
        return refusal("Unsupported value: 'temperature' does not support 0.8 with this model.")
    if body.get("reasoning_effort") in ("none", "minimal"):
        return refusal(f"Unsupported value: 'reasoning_effort' does not support '{body['reasoning_effort']}'.")
    if body.get("logprobs"):
        return refusal("You are not allowed to request logprobs from this model", 403)
    if body["max_completion_tokens"] <= THOUGHT_TOKENS:
        return refusal("Could not finish the message because max_tokens or model output limit was reached.")
    return answer(body, thinks=True)


def gemini(body):
    """Errors come in a list, and reasoning shows only in the total of tokens."""
    if unknown := sorted(body.keys() & {"seed", "logprobs", "top_logprobs", "chat_template_kwargs", "enable_thinking"}):
        said = "\n".join(
            f'Invalid JSON payload received. Unknown name "{name}": Cannot find field.' for name in unknown
        )
        return 400, [{"error": {"code": 400, "message": said, "status": "INVALID_ARGUMENT"}}]
    return answer(body, thinks=body.get("reasoning_effort") != "none")


def claude(body):
    """Its compatible endpoint ignores `seed`, `logprobs` and `response_format`."""
    if "temperature" in body:
        return refusal("`temperature` is deprecated for this model.")
    return answer(body | {"logprobs": False})


def dashscope(body):
    if body.get("enable_thinking", True):
        return refusal("parameter.enable_thinking must be set to false for non-streaming calls")
    if body.get("top_logprobs", 0) > 5:
        return refusal("<400> InternalError.Algo.InvalidParameter: Range of top_logprobs should be [0, 5]")
    return answer(body)
