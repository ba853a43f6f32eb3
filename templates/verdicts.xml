<?xml version="1.0" encoding="UTF-8"?>
{%- let modes = verdicts.has_several_modes() %}
{%- if let Some(check) = verdicts.check %}
<testsuites name="{{ check.summary }}">
  <testsuite name="jmhmin changes" tests="{{ check.findings().count() }}" failures="{{ verdicts.count_findings(JunitMark::Failure) }}" errors="{{ verdicts.count_findings(JunitMark::Error) }}" skipped="{{ verdicts.count_findings(JunitMark::Skipped) }}">
{%- for finding in check.findings() %}
    <testcase classname="jmhmin.changes" name="{{ finding.name }}">
{%- if let Some(mark) = verdicts.finding_mark(finding) %}
      <{{ mark }} message="{{ finding.outcome }}{% if let Some(reason) = finding.reason %}: {{ self::one_line(reason) }}{% endif %}"/>
{%- endif %}
      <system-out>{{ finding.outcome }}</system-out>
    </testcase>
{%- endfor %}
  </testsuite>
{%- else %}
<testsuites>
{%- endif %}
  <testsuite name="jmhmin" tests="{{ verdicts.comparison.benchmarks.len() }}" failures="{{ verdicts.count_rows(JunitMark::Failure) }}" errors="{{ verdicts.count_rows(JunitMark::Error) }}" skipped="{{ verdicts.count_rows(JunitMark::Skipped) }}">
{%- for row in verdicts.comparison.benchmarks %}
    <testcase classname="jmhmin" name="{{ row.title(modes) }}">
{%- if let Some(mark) = verdicts.row_mark(row) %}
      <{{ mark }} message="{{ row.status() }} {{ row.ratio() }} {{ row.remark().unwrap_or_default() }}">
{%- for remark in row.counted_remarks() %}
{{ remark }}
{%- endfor %}
{%- for suspect in row.evidence %}
{{ suspect.method }}{% if let Some(place) = suspect.location() %} at {{ place }}{% endif %}: {{ suspect.counts() }}
{%- endfor %}
{%- if let Some(command) = row.reproduce %}
Reproduce: {{ command }}
{%- endif -%}
      </{{ mark }}>
{%- endif %}
      <system-out>{{ row.status() }} {{ row.ratio() }} ({{ row.range() }}) {{ row.times() }}</system-out>
    </testcase>
{%- endfor %}
  </testsuite>
</testsuites>
