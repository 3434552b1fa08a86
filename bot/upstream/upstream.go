// Package upstream tells whether a report on terraform-provider-awscc is a fault
// of the CloudFormation schema that the provider is generated from.
package upstream

import (
	"context"

	"github.com/tfbisect/tfbisect/bot/codebase"
	"github.com/tfbisect/tfbisect/repro/report"
	"github.com/tfbisect/tfbisect/templates"
)

// A Diagnosis is what the schema says about a report. At most one field is set.
type Diagnosis struct {
	Fault *templates.SchemaFault
	// Note says that the schema was checked and is not the cause, or why it could not be checked.
	Note string
}

// Diagnose reads the schema at the reported release. The rules are not written yet.
func Diagnose(ctx context.Context, _ report.Report, _ codebase.Reader) (Diagnosis, error) {
	return Diagnosis{}, ctx.Err()
}
