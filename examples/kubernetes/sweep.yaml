# A template that has not been run on a cluster.
#
# Each index of the Job sweeps one shard onto a shared volume. A pod that is
# replaced resumes its shard. Afterwards, let this decide: jitstress report /found
# It exits 1 for a failure, and 2 if anything is missing or unchecked.
#
# The image must hold jitstress, the runtime, the program and methods.txt.
apiVersion: batch/v1
kind: Job
metadata:
  name: jitstress-sweep
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  backoffLimitPerIndex: 2
  # Otherwise the new pod starts while the old one still holds the shard's folder.
  podReplacementPolicy: Failed
  podFailurePolicy:
    rules:
      # An evicted or preempted pod is replaced, and does not count against its shard.
      - action: Ignore
        onPodConditions:
          - type: DisruptionTarget
            status: "True"
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: sweep
          image: YOUR-IMAGE
          command:
            - sh
            - -c
            # The trap hands an eviction's SIGTERM on, so that the sweep saves its work.
            # Exit code 1 is a finding, which is for the report to show.
            - >-
              jitstress sweep --out "/found/$JOB_COMPLETION_INDEX" --shard "$JOB_COMPLETION_INDEX/4"
              --timeout 10m --corpus methods.txt -- java -cp classes App &
              trap 'kill $!; wait; exit 143' TERM;
              wait $! || [ $? -eq 1 ]
          resources:
            limits:
              cpu: "2"
              memory: 2Gi
          volumeMounts:
            - name: found
              mountPath: /found
      volumes:
        - name: found
          persistentVolumeClaim:
            claimName: YOUR-READ-WRITE-MANY-CLAIM
