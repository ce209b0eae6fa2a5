---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: jobs.sample.slipway.test
spec:
  group: sample.slipway.test
  names:
    kind: Job
    listKind: JobList
    plural: jobs
    singular: job
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .spec.timeoutSec
      name: Timeout
      type: integer
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Job is one call of a Function.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: JobSpec says what a Job calls, and for how long.
            properties:
              function:
                description: Function is the name of the Function to call.
                minLength: 1
                type: string
              timeoutSec:
                description: TimeoutSec is how many seconds the call may take.
                format: int64
                minimum: 1
                type: integer
            required:
            - function
            - timeoutSec
            type: object
          status:
            description: JobStatus is what the operator has done about a Job.
            properties:
              phase:
                description: Phase is Waiting until the Function is ready, then Scheduled.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
