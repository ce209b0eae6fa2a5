package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// The phases of a Job.
const (
	JobWaiting   = "Waiting"
	JobScheduled = "Scheduled"
)

// JobSpec says what a Job calls, and for how long.
type JobSpec struct {
	// Function is the name of the Function to call.
	// +kubebuilder:validation:MinLength=1
	Function string `json:"function"`
	// TimeoutSec is how many seconds the call may take.
	// +kubebuilder:validation:Minimum=1
	TimeoutSec int64 `json:"timeoutSec"`
}

// JobStatus is what the operator has done about a Job.
type JobStatus struct {
	// Phase is Waiting until the Function is ready, then Scheduled.
	Phase string `json:"phase,omitempty"`
}

// Job is one call of a Function.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Timeout",type=integer,JSONPath=`.spec.timeoutSec`
type Job struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   JobSpec   `json:"spec"`
	Status JobStatus `json:"status,omitempty"`
}

// JobList is a page of Jobs.
// +kubebuilder:object:root=true
type JobList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Job `json:"items"`
}
