"""Downloads SmolLM2-135M-Instruct, and writes it in the format that llama.cpp reads.

Usage: to_gguf.py FILE. It needs the packages `gguf` and `huggingface_hub`.
"""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import snapshot_download

folder = Path(snapshot_download("HuggingFaceTB/SmolLM2-135M-Instruct", allow_patterns=["*.json", "model.safetensors"]))
config, tokenizer, chat = (
    json.loads((folder / f"{name}.json").read_bytes()) for name in ("config", "tokenizer", "tokenizer_config")
)
heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}


def tensors():
    """A safetensors file is a length, a JSON header, and then the data, which here is all bfloat16."""
    data = np.memmap(folder / "model.safetensors", np.uint8, "r")
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    for name, about in json.loads(data[8:start].tobytes()).items():
        if name != "__metadata__":
            first, end = about["data_offsets"]
            halves = np.asarray(data[start + first : start + end]).view(np.uint16)
            yield name, (halves.astype(np.uint32) << 16).view(np.float32).reshape(about["shape"])


out = gguf.GGUFWriter(sys.argv[1], "llama")
out.add_block_count(config["num_hidden_layers"])
out.add_context_length(config["max_position_embeddings"])
out.add_embedding_length(config["hidden_size"])
out.add_feed_forward_length(config["intermediate_size"])
out.add_head_count(heads["q_proj"])
out.add_head_count_kv(heads["k_proj"])
out.add_layer_norm_rms_eps(config["rms_norm_eps"])
out.add_rope_freq_base(config["rope_theta"])

vocabulary, special = tokenizer["model"]["vocab"], {token["content"] for token in tokenizer["added_tokens"]}
tokens = sorted(vocabulary, key=vocabulary.get)
out.add_tokenizer_model("gpt2")
out.add_tokenizer_pre("smollm")
out.add_token_list(tokens)
out.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
out.add_token_merges(tokenizer["model"]["merges"])
out.add_bos_token_id(config["bos_token_id"])
out.add_eos_token_id(config["eos_token_id"])
out.add_chat_template(chat["chat_template"])

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
for name, weights in tensors():
    if count := heads.get(name.split(".")[-2]):  # llama.cpp rotates neighbouring rows, not the two halves of a head
        weights = weights.reshape(count, 2, -1, weights.shape[1]).transpose(0, 2, 1, 3).reshape(weights.shape)
    stored = weights.astype(np.float16) if weights.ndim == 2 else weights
    out.add_tensor(names.get_name(name, try_suffixes=[".weight"]), stored)
out.write_header_to_file()
out.write_kv_data_to_file()
out.write_tensors_to_file()
out.close()
