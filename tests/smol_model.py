"""SmolLM2-135M-Instruct as a GGUF file for llama.cpp, converted once and kept in the user's cache."""

import json
from pathlib import Path

import gguf
import numpy as np
import safetensors
from filelock import FileLock
from huggingface_hub import hf_hub_download
from platformdirs import user_cache_path

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
REVISION = "12fd25f77366fa6b3b4b768ec3050bf629380bac"


def gguf_file():
    path = user_cache_path("writegate-tests", ensure_exists=True) / f"smollm2-{REVISION[:8]}.gguf"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            _convert(path.with_suffix(".partial"))
            path.with_suffix(".partial").rename(path)
    return path


def _download(name):
    return Path(hf_hub_download(MODEL, name, revision=REVISION)).read_bytes()


def _convert(path):
    config = json.loads(_download("config.json"))
    writer = gguf.GGUFWriter(path, "llama")
    _add_shape(writer, config)
    _add_tokenizer(writer, config)
    _add_weights(writer, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_shape(writer, config):
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _add_tokenizer(writer, config):
    tokenizer = json.loads(_download("tokenizer.json"))
    numbers, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    tokens = sorted(numbers, key=numbers.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(json.loads(_download("tokenizer_config.json"))["chat_template"])


def _add_weights(writer, config):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotary_heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    types = gguf.GGMLQuantizationType
    for key, tensor in safetensors.deserialize(_download("model.safetensors")):
        weights = gguf.dequantize(np.frombuffer(tensor["data"], np.uint8), types.BF16).reshape(tensor["shape"])
        if heads := rotary_heads.get(key.split(".")[-2]):
            # llama.cpp rotates neighbouring rows, where the checkpoint pairs the two halves of a head.
            weights = weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        name = names.get_name(key, try_suffixes=(".weight",))
        if weights.ndim == 1:
            writer.add_tensor(name, weights)
        else:
            writer.add_tensor(name, gguf.quantize(weights, types.Q8_0), raw_dtype=types.Q8_0)
