{#- A horizontal bar chart. Its values are cached here, and Word edits them in the embedded workbook. -#}
{%- macro font(colour) -%}
<c:txPr>
  <a:bodyPr rot="0" vert="horz"/>
  <a:p>
    <a:pPr><a:defRPr sz="900" b="0"><a:solidFill><a:srgbClr val="{{ colour }}"/></a:solidFill></a:defRPr></a:pPr>
    <a:endParaRPr/>
  </a:p>
</c:txPr>
{%- endmacro -%}
{%- macro points(values) -%}
<c:ptCount val="{{ values | length }}"/>
{%- for value in values %}<c:pt idx="{{ loop.index0 }}"><c:v>{{ value }}</c:v></c:pt>{% endfor %}
{%- endmacro -%}
{%- set last_row = categories | length + 1 -%}
{%- set is_stacked = series | length > 1 -%}
{#- Blue and vermilion can be told apart by people who are colour-blind. -#}
{%- set fills = {"for": "0068A5", "against": "B84A00", "neither": "C4C8CB"} -%}
<c:chartSpace xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart"
              xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"
              xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">
  <c:roundedCorners val="0"/>
  <c:chart>
    <c:autoTitleDeleted val="1"/>
    <c:plotArea>
      {#- Left to itself, LibreOffice wraps long names and then leaves out every other one. #}
      <c:layout>
        <c:manualLayout>
          <c:layoutTarget val="inner"/><c:xMode val="edge"/><c:yMode val="edge"/>
          <c:x val="{{ left }}"/><c:y val="{{ top }}"/>
          <c:w val="{{ 0.995 - left }}"/><c:h val="{{ height }}"/>
        </c:manualLayout>
      </c:layout>
      <c:barChart>
        <c:barDir val="bar"/>
        <c:grouping val="{{ 'stacked' if is_stacked else 'clustered' }}"/>
        <c:varyColors val="0"/>
        {%- for key, name, values in series %}
        {%- set column = "BCD"[loop.index0] %}
        <c:ser>
          <c:idx val="{{ loop.index0 }}"/>
          <c:order val="{{ loop.index0 }}"/>
          <c:tx>
            <c:strRef><c:f>Data!${{ column }}$1</c:f><c:strCache>{{ points([name]) }}</c:strCache></c:strRef>
          </c:tx>
          <c:spPr>
            <a:solidFill>
              {%- if key in fills %}<a:srgbClr val="{{ fills[key] }}"/>
              {%- else %}<a:schemeClr val="accent1"/>{% endif -%}
            </a:solidFill>
            <a:ln w="6350"><a:solidFill><a:srgbClr val="FFFFFF"/></a:solidFill></a:ln>
          </c:spPr>
          <c:invertIfNegative val="0"/>
          <c:dLbls>
            <c:numFmt formatCode="[&lt;{{ least_labelled }}]&quot;&quot;;#,##0" sourceLinked="0"/>
            <c:spPr><a:noFill/></c:spPr>
            {{ font("FFFFFF" if key in ("for", "against") else "262626") }}
            <c:dLblPos val="{{ 'ctr' if is_stacked else 'outEnd' }}"/>
            <c:showLegendKey val="0"/><c:showVal val="1"/><c:showCatName val="0"/>
            <c:showSerName val="0"/><c:showPercent val="0"/><c:showBubbleSize val="0"/>
          </c:dLbls>
          <c:cat>
            <c:strRef><c:f>Data!$A$2:$A${{ last_row }}</c:f><c:strCache>{{ points(categories) }}</c:strCache></c:strRef>
          </c:cat>
          <c:val>
            <c:numRef>
              <c:f>Data!${{ column }}$2:${{ column }}${{ last_row }}</c:f>
              <c:numCache><c:formatCode>General</c:formatCode>{{ points(values) }}</c:numCache>
            </c:numRef>
          </c:val>
        </c:ser>
        {%- endfor %}
        <c:gapWidth val="{{ 10 if is_lone else 40 }}"/>
        <c:overlap val="100"/>
        <c:axId val="1"/><c:axId val="2"/>
      </c:barChart>
      <c:catAx>
        <c:axId val="1"/>
        <c:scaling><c:orientation val="maxMin"/></c:scaling>
        <c:delete val="{{ is_lone | int }}"/>
        <c:axPos val="l"/>
        <c:majorTickMark val="none"/><c:minorTickMark val="none"/><c:tickLblPos val="nextTo"/>
        <c:spPr><a:ln><a:solidFill><a:srgbClr val="A6A6A6"/></a:solidFill></a:ln></c:spPr>
        {{ font("262626") }}
        <c:crossAx val="2"/><c:crosses val="autoZero"/>
        <c:tickLblSkip val="1"/>
      </c:catAx>
      <c:valAx>
        <c:axId val="2"/>
        <c:scaling>
          <c:orientation val="minMax"/>
          {%- if is_stacked %}<c:max val="{{ longest }}"/>{% endif %}
          <c:min val="0"/>
        </c:scaling>
        <c:delete val="1"/>
        <c:axPos val="t"/>
        <c:crossAx val="1"/><c:crosses val="autoZero"/><c:crossBetween val="between"/>
      </c:valAx>
      <c:spPr><a:noFill/></c:spPr>
    </c:plotArea>
    {%- if is_stacked %}
    <c:legend><c:legendPos val="b"/><c:overlay val="0"/>{{ font("262626") }}</c:legend>
    {%- endif %}
    <c:plotVisOnly val="1"/>
  </c:chart>
  <c:spPr><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr>
  <c:externalData r:id="{{ workbook }}"><c:autoUpdate val="0"/></c:externalData>
</c:chartSpace>
