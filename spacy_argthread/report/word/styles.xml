{#- Only Word's built-in names, so that attaching another template restyles the whole report. -#}
{%- macro accented() -%}
<w:color w:val="{{ accent }}" w:themeColor="accent1"/>
{%- endmacro -%}
{%- macro heading_font() -%}
<w:rFonts w:asciiTheme="majorHAnsi" w:hAnsiTheme="majorHAnsi" w:eastAsiaTheme="majorEastAsia"/>
{%- endmacro -%}
<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
  <w:docDefaults>
    <w:rPrDefault>
      <w:rPr>
        <w:rFonts w:asciiTheme="minorHAnsi" w:hAnsiTheme="minorHAnsi"
                  w:eastAsiaTheme="minorEastAsia" w:cstheme="minorBidi"/>
        <w:sz w:val="{{ 20 if lang == 'ja' else 22 }}"/>
        <w:lang w:val="{{ 'en-US' if lang == 'ja' else locale }}" w:eastAsia="ja-JP"/>
      </w:rPr>
    </w:rPrDefault>
    <w:pPrDefault>
      <w:pPr><w:spacing w:after="120" w:line="{{ 240 if lang == 'ja' else 252 }}" w:lineRule="auto"/></w:pPr>
    </w:pPrDefault>
  </w:docDefaults>

  <w:style w:type="paragraph" w:default="1" w:styleId="Normal">
    <w:name w:val="Normal"/><w:qFormat/>
    <w:pPr><w:widowControl/></w:pPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="Title">
    <w:name w:val="Title"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/>
    <w:pPr><w:spacing w:after="60" w:line="240" w:lineRule="auto"/></w:pPr>
    <w:rPr>{{ heading_font() }}<w:b/>{{ accented() }}<w:sz w:val="44"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="Subtitle">
    <w:name w:val="Subtitle"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/>
    <w:pPr>
      <w:pBdr>
        <w:bottom w:val="single" w:sz="12" w:space="6" w:color="{{ accent }}" w:themeColor="accent1"/>
      </w:pBdr>
    </w:pPr>
    <w:rPr><w:color w:val="595959"/><w:sz w:val="26"/></w:rPr>
  </w:style>
  {%- for size, before, after in [(30, 360, 120), (24, 240, 40), (22, 160, 20)] %}
  <w:style w:type="paragraph" w:styleId="Heading{{ loop.index }}">
    <w:name w:val="heading {{ loop.index }}"/>
    <w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/>
    <w:pPr>
      <w:keepNext/><w:keepLines/>
      <w:spacing w:before="{{ before }}" w:after="{{ after }}" w:line="240" w:lineRule="auto"/>
      <w:outlineLvl w:val="{{ loop.index0 }}"/>
    </w:pPr>
    <w:rPr>
      {{ heading_font() }}<w:b/>{% if not loop.last %}{{ accented() }}{% endif %}
      <w:sz w:val="{{ size }}"/>
    </w:rPr>
  </w:style>
  {%- endfor %}
  <w:style w:type="paragraph" w:styleId="ListBullet">
    <w:name w:val="List Bullet"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:numPr><w:numId w:val="1"/></w:numPr><w:spacing w:after="60"/></w:pPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="ListBullet2">
    <w:name w:val="List Bullet 2"/><w:basedOn w:val="Normal"/>
    <w:pPr>
      <w:numPr><w:numId w:val="2"/></w:numPr><w:spacing w:after="100"/><w:contextualSpacing/>
    </w:pPr>
    <w:rPr><w:sz w:val="{{ 17 if lang == 'ja' else 19 }}"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="Quote">
    <w:name w:val="Quote"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/>
    <w:pPr>
      <w:keepLines/>
      <w:pBdr><w:left w:val="single" w:sz="18" w:space="8" w:color="C9D3DD"/></w:pBdr>
      <w:spacing w:after="60" w:line="240" w:lineRule="auto"/><w:ind w:left="227"/>
    </w:pPr>
    <w:rPr><w:sz w:val="{{ 19 if lang == 'ja' else 21 }}"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="IntenseQuote">
    <w:name w:val="Intense Quote"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/>
    <w:pPr>
      <w:pBdr>
        <w:left w:val="single" w:sz="24" w:space="8" w:color="{{ accent }}" w:themeColor="accent1"/>
      </w:pBdr>
      <w:ind w:left="227"/>
    </w:pPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="Caption">
    <w:name w:val="caption"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/>
    <w:pPr><w:keepNext/><w:keepLines/><w:spacing w:before="160" w:after="60"/></w:pPr>
    <w:rPr><w:b/>{{ accented() }}<w:sz w:val="19"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="BodyText3">
    <w:name w:val="Body Text 3"/><w:basedOn w:val="Normal"/>
    <w:pPr><w:spacing w:before="80" w:after="80" w:line="240" w:lineRule="auto"/></w:pPr>
    <w:rPr><w:color w:val="595959"/><w:sz w:val="19"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="NoSpacing">
    <w:name w:val="No Spacing"/><w:qFormat/>
    <w:pPr><w:spacing w:after="0" w:line="240" w:lineRule="auto"/></w:pPr>
    <w:rPr><w:sz w:val="{{ 17 if lang == 'ja' else 19 }}"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="Footer">
    <w:name w:val="footer"/><w:basedOn w:val="Normal"/>
    <w:pPr><w:tabs><w:tab w:val="right" w:pos="9411"/></w:tabs><w:spacing w:after="0"/></w:pPr>
    <w:rPr><w:color w:val="595959"/><w:sz w:val="18"/></w:rPr>
  </w:style>

  <w:style w:type="character" w:default="1" w:styleId="DefaultParagraphFont">
    <w:name w:val="Default Paragraph Font"/><w:semiHidden/>
  </w:style>
  <w:style w:type="character" w:styleId="Strong">
    <w:name w:val="Strong"/><w:qFormat/>
    <w:rPr><w:b/></w:rPr>
  </w:style>
  <w:style w:type="character" w:styleId="SubtleEmphasis">
    <w:name w:val="Subtle Emphasis"/><w:qFormat/>
    <w:rPr><w:color w:val="595959"/><w:sz w:val="17"/></w:rPr>
  </w:style>
  <w:style w:type="character" w:styleId="Hyperlink">
    <w:name w:val="Hyperlink"/>
    <w:rPr>{{ accented() }}<w:sz w:val="17"/><w:u w:val="single"/></w:rPr>
  </w:style>

  <w:style w:type="table" w:default="1" w:styleId="TableNormal">
    <w:name w:val="Normal Table"/><w:semiHidden/>
  </w:style>
  <w:style w:type="table" w:styleId="ListTable3-Accent1">
    <w:name w:val="List Table 3 Accent 1"/><w:basedOn w:val="TableNormal"/>
    <w:tblPr>
      <w:tblBorders>
        <w:bottom w:val="single" w:sz="8" w:space="0" w:color="{{ accent }}" w:themeColor="accent1"/>
        <w:insideH w:val="single" w:sz="4" w:space="0" w:color="C9D3DD"/>
      </w:tblBorders>
      <w:tblCellMar>
        <w:top w:w="30" w:type="dxa"/><w:left w:w="70" w:type="dxa"/>
        <w:bottom w:w="30" w:type="dxa"/><w:right w:w="70" w:type="dxa"/>
      </w:tblCellMar>
    </w:tblPr>
    <w:tblStylePr w:type="firstRow">
      <w:rPr><w:b/><w:color w:val="FFFFFF" w:themeColor="background1"/></w:rPr>
      <w:tcPr>
        <w:shd w:val="clear" w:color="auto" w:fill="{{ accent }}" w:themeFill="accent1"/>
        <w:vAlign w:val="bottom"/>
      </w:tcPr>
    </w:tblStylePr>
  </w:style>
</w:styles>
