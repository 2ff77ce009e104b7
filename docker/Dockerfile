# Builds Understudy and runs its demo. From the top of the repository:
#
#   docker build -f docker/Dockerfile -t understudy .
#   docker run --rm --init understudy
#   docker run --rm --init -v "$PWD/books:/books:ro" understudy demo /books
FROM maven:3.9-eclipse-temurin-17

RUN useradd --create-home understudy && install -d -o understudy /home/understudy/project
USER understudy
WORKDIR /home/understudy/project

COPY --chown=understudy pom.xml ./
COPY --chown=understudy .mvn .mvn
COPY --chown=understudy modules modules
COPY --chown=understudy scripts scripts
RUN mvn -B -q package -DskipTests -Dquick

ENTRYPOINT ["scripts/understudy"]
CMD ["demo"]
