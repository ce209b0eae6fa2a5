package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// FunctionReady is the phase of a Function whose code is in place.
const FunctionReady = "Ready"

// FunctionSpec is the code that a Function should serve.
type FunctionSpec struct {
	// CodeHash identifies the code. A new value deploys the Function again.
	// +kubebuilder:validation:MinLength=1
	CodeHash string `json:"codeHash"`
}

// FunctionStatus is what the operator has done about a Function.
type FunctionStatus struct {
	// Phase is Ready once the code is in place.
	Phase string `json:"phase,omitempty"`
	// DeployedHash is the code that is in place.
	DeployedHash string `json:"deployedHash,omitempty"`
}

// Function is a piece of code that Jobs can call.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Code",type=string,JSONPath=`.status.deployedHash`
type Function struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   FunctionSpec   `json:"spec"`
	Status FunctionStatus `json:"status,omitempty"`
}

// FunctionList is a page of Functions.
// +kubebuilder:object:root=true
type FunctionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Function `json:"items"`
}
