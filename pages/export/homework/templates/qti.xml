<?xml version="1.0" encoding="UTF-8"?>
{% macro material(html) %}<material><mattext texttype="text/html">{{ html }}</mattext></material>{% endmacro %}
{% macro metadata_field(label, entry) %}<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>{% endmacro %}
{% macro display_feedback(name) %}<displayfeedback feedbacktype="Response" linkrefid="{{ name }}"/>{% endmacro %}
{% macro item_feedback(name, html) %}<itemfeedback ident="{{ name }}"><flow_mat>{{ material(html) }}</flow_mat></itemfeedback>{% endmacro %}
{% macro full_marks() %}<respcondition continue="No"><conditionvar>{{ caller() }}</conditionvar><setvar action="Set" varname="SCORE">100</setvar></respcondition>{% endmacro %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
  <assessment ident="{{ sheet.name }}" title="k-nearest neighbours">
    <section ident="root_section">
      {% for group in sheet.groups %}
      <section ident="{{ sheet.name }}-{{ group.kind.name }}" title="{{ group.topic }}: {{ group.kind.title }}">
        <selection_ordering>
          <selection>
            <selection_number>1</selection_number>
            <selection_extension><points_per_item>1</points_per_item></selection_extension>
          </selection>
        </selection_ordering>
        {% for variant in group.variants %}
        {% set question = variant.question %}
        {% set options = variant.options %}
        <item ident="{{ sheet.name }}-{{ variant.name }}" title="{{ variant.title }}">
          <itemmetadata>
            <qtimetadata>
              {{ metadata_field("question_type", "multiple_choice_question" if options else "numerical_question") }}
              {{ metadata_field("points_possible", 1) }}
            </qtimetadata>
          </itemmetadata>
          <presentation>
            {{ material(variant.render_html("%24IMS-CC-FILEBASE%24/" ~ sheet.name ~ "/" ~ variant.name ~ ".png") ~ variant.input_instruction) }}
            {% if options %}
            <response_lid ident="response1" rcardinality="Single">
              <render_choice>
                {% for option in options %}
                <response_label ident="option{{ loop.index }}">{{ material(option.text | markdown) }}</response_label>
                {% endfor %}
              </render_choice>
            </response_lid>
            {% else %}
            <response_str ident="response1" rcardinality="Single">
              <render_fib fibtype="Decimal"><response_label ident="answer1"/></render_fib>
            </response_str>
            {% endif %}
          </presentation>
          <resprocessing>
            <outcomes><decvar varname="SCORE" vartype="Decimal" minvalue="0" maxvalue="100"/></outcomes>
            <respcondition continue="Yes"><conditionvar><other/></conditionvar>{{ display_feedback("general_fb") }}</respcondition>
            {% for option in options %}
            {% if option.feedback %}
            <respcondition continue="Yes">
              <conditionvar><varequal respident="response1">option{{ loop.index }}</varequal></conditionvar>
              {{ display_feedback("option" ~ loop.index ~ "_fb") }}
            </respcondition>
            {% endif %}
            {% endfor %}
            {% for option in options %}
            {% if option.is_correct %}
            {% call full_marks() %}<varequal respident="response1">option{{ loop.index }}</varequal>{% endcall %}
            {% endif %}
            {% else %}
            {% for answer in question.round_value(question.answer) %}
            {% call full_marks() %}
              <or>
                <varequal respident="response1">{{ answer }}</varequal>
                <and>
                  <vargte respident="response1">{{ answer - question.tolerance | decimal }}</vargte>
                  <varlte respident="response1">{{ answer + question.tolerance | decimal }}</varlte>
                </and>
              </or>
            {% endcall %}
            {% endfor %}
            {% endfor %}
            {# Canvas gives full marks for every number that has a condition, so distractors cannot have their own. #}
            {% if not options %}
            <respcondition continue="Yes"><conditionvar><other/></conditionvar>{{ display_feedback("general_incorrect_fb") }}</respcondition>
            {% endif %}
          </resprocessing>
          {{ item_feedback("general_fb", question.solution | markdown) }}
          {% for option in options %}
          {% if option.feedback %}
          {{ item_feedback("option" ~ loop.index ~ "_fb", option.feedback | markdown) }}
          {% endif %}
          {% else %}
          {{ item_feedback("general_incorrect_fb", variant.distractors_html) }}
          {% endfor %}
        </item>
        {% endfor %}
      </section>
      {% endfor %}
    </section>
  </assessment>
</questestinterop>
