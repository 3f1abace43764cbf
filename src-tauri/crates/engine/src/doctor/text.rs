//! The report as people read it in a terminal or a file.

use patchbay_model::api::{DoctorReport, DoctorStatus};

pub fn report_as_text(report: &DoctorReport) -> String {
    let sections = [
        ("Shells", &report.shells),
        ("Agents", &report.agents),
        ("Confinement", &report.confinement),
        ("Providers", &report.providers),
        ("System", &report.system),
        ("Configuration", &report.configuration),
    ];
    let mut lines = vec![format!("Patchbay {} on {}", report.version, report.platform)];
    for (title, findings) in sections {
        lines.extend([String::new(), title.to_owned()]);
        for finding in findings {
            let status = match finding.status {
                DoctorStatus::Ok => "ok",
                DoctorStatus::Missing => "missing",
                DoctorStatus::Warning => "warning",
                DoctorStatus::Error => "error",
            };
            lines.push(format!("  {status:9}{}: {}", finding.name, finding.detail));
            lines.extend(finding.fix.iter().map(|fix| format!("{:11}{fix}", "")));
        }
    }
    // A key in the file may hold an escape sequence.
    lines.iter().map(|line| line.replace(char::is_control, " ") + "\n").collect()
}
