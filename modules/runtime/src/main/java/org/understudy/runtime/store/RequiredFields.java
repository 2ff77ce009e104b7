package org.understudy.runtime.store;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import java.lang.reflect.RecordComponent;
import java.util.Set;

/**
 * Has Jackson refuse a stored record that lacks a field, which it would fill with 0, false or null. The exceptions are
 * listed by name, as the jar has no nullness annotations to read.
 */
final class RequiredFields extends JacksonAnnotationIntrospector {
    private static final long serialVersionUID = 1;

    private static final Set<String> MAY_BE_NULL = Set.of(
            "HostHistory.speed",
            "JobConfigured.deadlineMillis",
            "NodeNotice.noticeMillis",
            "Sighting.label",
            "Sighting.relativeSpeed",
            "Suspicion.worker",
            "SuspicionCleared.worker",
            "Usage.joules",
            "Usage.worker",
            "WrongVerdict.worker");

    /** Files of the same version that were stored before these existed must still open. */
    private static final Set<String> ADDED_LATER = Set.of(
            "FailoverTerms.nodeManagersRecover",
            "HostHistory.label",
            "PieceFinished.recovery",
            "PieceStarted.recovery",
            "Summary.forgotten");

    static boolean includes(RecordComponent field) {
        String name = field.getDeclaringRecord().getSimpleName() + "." + field.getName();
        return !MAY_BE_NULL.contains(name) && !ADDED_LATER.contains(name);
    }

    @Override
    public Boolean hasRequiredMarker(AnnotatedMember member) {
        return isRequired(member);
    }

    @Override
    public JsonSetter.Value findSetterInfo(Annotated member) {
        if (!isRequired(member)) {
            return JsonSetter.Value.empty();
        }
        // Among a job's events, a null stands for one that only a later release knows.
        boolean mayHoldNulls = ((AnnotatedMember) member).getDeclaringClass().equals(JobRecord.class);
        return JsonSetter.Value.forValueNulls(Nulls.FAIL, mayHoldNulls ? Nulls.DEFAULT : Nulls.FAIL);
    }

    private static boolean isRequired(Annotated member) {
        return member instanceof AnnotatedParameter parameter
                && parameter.getDeclaringClass().isRecord()
                && includes(parameter.getDeclaringClass().getRecordComponents()[parameter.getIndex()]);
    }
}
