// Package v1alpha1 holds the sample operator's two kinds.
// +kubebuilder:object:generate=true
// +groupName=sample.slipway.test
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion names this API.
var GroupVersion = schema.GroupVersion{Group: "sample.slipway.test", Version: "v1alpha1"}

// AddToScheme registers Function and Job.
func AddToScheme(scheme *runtime.Scheme) {
	scheme.AddKnownTypes(GroupVersion, &Function{}, &FunctionList{}, &Job{}, &JobList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
}
