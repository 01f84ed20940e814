<?xml version="1.0" encoding="UTF-8"?>
<!-- {{ signature }}, with seed {{ sheet.seed }} -->
{% macro markdown_element(tag, text) %}<{{ tag }} format="html"><text>{{ text | markdown }}</text></{{ tag }}>{% endmacro %}
<quiz>
{% for group in sheet.groups %}
  <question type="category">
    <category><text>$course$/top/{{ sheet.name }}/{{ group.topic }}/{{ group.kind.title }}</text></category>
  </question>
  {% for variant in group.variants %}
  {% set question = variant.question %}
  <question type="{{ 'multichoice' if variant.options else 'numerical' }}">
    <name><text>{{ variant.title }}</text></name>
    <questiontext format="html">
      <text>{{ variant.render_html("@@PLUGINFILE@@/points.png") ~ variant.input_instruction }}</text>
      {% if variant.png %}
      <file name="points.png" path="/" encoding="base64">{{ variant.png | base64 }}</file>
      {% endif %}
    </questiontext>
    {{ markdown_element("generalfeedback", question.solution) }}
    <defaultgrade>1</defaultgrade>
    {% if variant.options %}
    <single>true</single>
    <shuffleanswers>false</shuffleanswers>
    <answernumbering>abc</answernumbering>
    {% for option in variant.options %}
    <answer fraction="{{ 100 if option.is_correct else 0 }}" format="html">
      <text>{{ option.text | markdown }}</text>
      {{ markdown_element("feedback", option.feedback) }}
    </answer>
    {% endfor %}
    {% else %}
    {% for answer, feedback in [(question.answer, "")] + question.distractors %}
    {% set fraction = 100 if loop.first else 0 %}
    {% for rounded in question.round_value(answer) %}
    <answer fraction="{{ fraction }}">
      <text>{{ rounded }}</text>
      <tolerance>{{ question.tolerance | decimal }}</tolerance>
      {{ markdown_element("feedback", feedback) }}
    </answer>
    {% endfor %}
    {% endfor %}
    {% endif %}
    {{ markdown_element("hint", question.hint) }}
  </question>
  {% endfor %}
{% endfor %}
</quiz>
