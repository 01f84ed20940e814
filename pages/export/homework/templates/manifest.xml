<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="{{ sheet.name }}-package" xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1">
  <metadata><schema>IMS Content</schema><schemaversion>1.1.3</schemaversion></metadata>
  <organizations/>
  <resources>
    <resource identifier="{{ sheet.name }}" type="imsqti_xmlv1p2"><file href="quiz.xml"/></resource>
    {% for group in sheet.groups %}
    {% for variant in group.variants if variant.png %}
    {% set file = sheet.name ~ "/" ~ variant.name ~ ".png" %}
    <resource identifier="{{ sheet.name }}-{{ variant.name }}-picture" type="webcontent" href="{{ file }}"><file href="{{ file }}"/></resource>
    {% endfor %}
    {% endfor %}
  </resources>
</manifest>
