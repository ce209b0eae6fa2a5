---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: functions.sample.slipway.test
spec:
  group: sample.slipway.test
  names:
    kind: Function
    listKind: FunctionList
    plural: functions
    singular: function
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.deployedHash
      name: Code
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Function is a piece of code that Jobs can call.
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
            description: FunctionSpec is the code that a Function should serve.
            properties:
              codeHash:
                description: CodeHash identifies the code. A new value deploys the
                  Function again.
                minLength: 1
                type: string
            required:
            - codeHash
            type: object
          status:
            description: FunctionStatus is what the operator has done about a Function.
            properties:
              deployedHash:
                description: DeployedHash is the code that is in place.
                type: string
              phase:
                description: Phase is Ready once the code is in place.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
