package tiny

import (
	"saysh/model"
	"saysh/model/gguf"
)

const chatTemplateKey = "tokenizer.chat_template"

// commentTemplate gives a chat server the prompt that adapters are trained on.
// It keeps only the last line, as a server may fold the system message into the
// user's when a template has no system role.
const commentTemplate = `{%- set last = namespace(text='') -%}
{%- for message in messages if message['role'] == 'user' -%}
{%- set last.text = message['content'] -%}
{%- endfor -%}
{{- '# ' + ((last.text | trim).split('\n')[-1] | trim) + '\n' -}}`

// smolLMTemplate is the chat format of SmolLM2-Instruct, for a folder that has
// only the three files that setup downloads.
const smolLMTemplate = `{%- if messages[0]['role'] != 'system' -%}
{{- '<|im_start|>system\nYou are a helpful AI assistant named SmolLM, trained by Hugging Face<|im_end|>\n' -}}
{%- endif -%}
{%- for message in messages -%}
{{- '<|im_start|>' + message['role'] + '\n' + message['content'] + '<|im_end|>\n' -}}
{%- endfor -%}
{%- if add_generation_prompt -%}{{- '<|im_start|>assistant\n' -}}{%- endif -%}`

// addCommentPrompt marks a model as tuned on "# REQUEST\n", with no start token.
func addCommentPrompt(metadata gguf.Metadata) {
	metadata[model.ProfileKey] = "comment"
	metadata["tokenizer.ggml.add_bos_token"] = false
	metadata[chatTemplateKey] = commentTemplate
}
