name: genesuite
owner: genesuite
description: Gene annotation with hidden Markov models
long_description: |
  Gene-annotation tools on one hidden Markov model core. Each implements a published method,
  and by default an extension of it that is more accurate.
type: unrestricted
# Placeholder: the project has no public address yet.
homepage_url: https://example.org/genesuite
remote_repository_url: https://example.org/genesuite
categories: [Genome annotation, Sequence Analysis]
include:
  - {source: "tools/*/*.xml", strip_components: 2}
  - "test-data/**"
  - "tool-data/**"
  - "tool_data_table_conf.xml.*"
auto_tool_repositories:
  name_template: "{{ tool_id }}"
  description_template: "genesuite: {{ tool_name }}"
suite:
  name: suite_genesuite
  description: All genesuite tools
